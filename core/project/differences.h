#pragma once

#include "core/project/plan.h"

namespace lrlab {

struct Difference {
    /// Such as `lr.peak` or `head: lr_scale`.
    std::string setting;
    /// One for each design; empty where it has no such setting.
    Strings values;
};

/// The settings in which the designs are not all alike. A default counts as if it were written out. First
/// come the values as they are applied, where those say more.
std::vector<Difference> differencesOf(const std::vector<const Plan*>& designs);

} // namespace lrlab
