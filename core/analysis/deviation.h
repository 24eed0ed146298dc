#pragma once

#include "core/project/plan.h"

namespace lrlab {

using ValueAtStep = std::function<double(Step)>;

/// Where other values are furthest from a design's.
struct Deviation {
    Step step = 0;
    double wanted = 0;
    double got = 0;
    /// They differ nowhere by more than rounding.
    bool exact = true;

    double error() const;
    /// `the largest error is 0.01, at step 4 (0.09 for 0.1)`
    std::string words() const;
};

/// A design's rate, and the nearest that a target has to it.
struct Approximation {
    Curve wanted;
    Curve got;
    Deviation deviation;
};

/// A group's values on one channel, to hold others against. Of a long run it takes the steps around the
/// curve's turns and many between them, so that a comparison costs little at any length.
class Reference {
public:
    Reference(const Plan& plan, std::size_t group, Channel channel);
    /// The values are 0 before `from`.
    Reference(const Curve& curve, double scale, Step from = 0);

    /// `corners` are further steps to look around. The search ends at an error above `enough`.
    Deviation compare(const ValueAtStep& other, const std::vector<Step>& corners = {},
                      double enough = std::numeric_limits<double>::infinity()) const;

private:
    Step steps_;
    double peak_;
    ValueAtStep value_;
    std::vector<std::pair<Step, double>> samples_;
};

} // namespace lrlab
