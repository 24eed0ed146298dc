#pragma once

#include "core/base/text.h"

#include <map>
#include <set>

namespace lrlab {

/// Fills in a template that is itself valid Python, so that linters can check it. Lines from `# section NAME`
/// to `# end` are replaced; lines under `# if NAME` up to `# end` are kept or dropped. The formatter's own
/// marks are dropped.
std::string fillTemplate(std::string_view source, const std::map<std::string, std::string>& sections,
                         const std::set<std::string>& conditions);

} // namespace lrlab
