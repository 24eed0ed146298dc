#pragma once

#include "core/base/text.h"

#include <map>
#include <set>

namespace lrlab {

using Sections = std::map<std::string, std::string>;
using Conditions = std::set<std::string>;

/// Fills in `resources/export/NAME.py`, which is itself valid Python so that linters can check it. Lines from
/// `# section NAME` to `# end` are replaced; lines under `# if NAME` or `# unless NAME` up to `# end` are
/// kept or dropped. The docstring is dropped, as are imports of other templates and of lrlab.
std::string fillTemplate(std::string_view name, const Sections& sections = {},
                         const Conditions& conditions = {});

/// The names under which the Python package's `standalone` modules are templates too.
Strings standaloneModules();

} // namespace lrlab
