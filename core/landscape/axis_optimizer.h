#pragma once

#include "core/optimizers/working.h"

#include <memory>

namespace lrlab {

/// One update of one weight, taken apart. The three parts add up to its move.
struct AxisUpdate {
    /// The move that it would make with no memory of earlier gradients, and the rest.
    double ofGradient = 0;
    double ofMomentum = 0;
    /// Of decoupled decay.
    double ofDecay = 0;
    /// How far it moves for each unit of this step's gradient; NaN where that is 0.
    double rate = std::numeric_limits<double>::quiet_NaN();
    /// Empty when it does not update at this step.
    std::vector<WorkedLine> lines;
};

/// A rule of the registry on a parameter of one weight. An update has two halves, between which the axes that
/// have the same kind of optimizer pool their sums.
class AxisOptimizer {
public:
    virtual ~AxisOptimizer() = default;

    /// They are called once for each step, in order. `told` may be null.
    virtual void begin(Step step, const ChannelValues& values, double weight, double gradient,
                       Terms<double>& pooled) = 0;
    virtual void finish(double& weight, const Terms<double>& pooled, AxisUpdate* told) = 0;
    /// The average that it keeps in place of the weight, if it does.
    virtual std::optional<double> result() const = 0;

    /// Its `RateEstimate` and `LargestEstimate`.
    Terms<double> estimates{};
};

/// Null for a second-order method. `weight` is where it starts.
std::unique_ptr<AxisOptimizer> makeAxisOptimizer(const Spec& options, double weight);

} // namespace lrlab
