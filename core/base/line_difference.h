#pragma once

#include "core/base/text.h"

namespace lrlab {

/// The lines that differ, after `- ` or `+ `, with a few around them after two spaces. `…` stands for the
/// rest.
Strings lineDifference(const std::string& old, const std::string& fresh);

} // namespace lrlab
