#pragma once

#include "core/export/python_text.h"
#include "core/project/plan.h"

namespace lrlab {

/// The Python that defines `GROUPS`. `training` has each group's entries but for its name, patterns and rate.
/// Under layer decay, groups that differ only in their depth are one rule over a list of blocks.
std::string groupsCode(const Plan& plan, const std::vector<Keywords>& training);

} // namespace lrlab
