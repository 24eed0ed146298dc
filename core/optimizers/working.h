#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// A line of an update rule with one step's numbers put in.
struct WorkedLine {
    /// Such as `v ← μ·v + g`.
    std::string rule;
    /// Such as `0.9·2 + (−1)`.
    std::string numbers;
    double result = 0;
};

/// Works the lines out in order. Each gives its symbol a new value for those that follow.
std::vector<WorkedLine> workThrough(const Strings& lines, Symbols symbols);

/// As the lines show a number: three digits, and a true minus sign.
std::string workedNumber(double value);

} // namespace lrlab
