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

/// An element-wise rule of the registry on a single weight.
class AxisOptimizer {
public:
    virtual ~AxisOptimizer() = default;

    /// It is called once for each step, in order. `told` may be null.
    virtual void update(Step step, const ChannelValues& values, double& weight, double gradient,
                        AxisUpdate* told) = 0;
};

/// Null for an optimizer that is not element-wise.
std::unique_ptr<AxisOptimizer> makeAxisOptimizer(const Spec& options);

} // namespace lrlab
