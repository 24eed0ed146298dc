#pragma once

#include "core/engine/dataset.h"
#include "core/engine/networks/network.h"

#include <cmath>
#include <span>

namespace lrlab {

struct Scores {
    double loss = 0;
    /// NaN when the targets are numbers.
    double accuracy = 0;

    static Scores of(double lossSum, double correct, std::int64_t rows) {
        const auto count = static_cast<double>(rows);
        // The largest of some NaNs is no prediction.
        return {lossSum / count, std::isnan(lossSum) ? lossSum : correct / count};
    }
};

/// What a run minimises.
class Objective {
public:
    virtual ~Objective() = default;

    /// Sets the step's batches, with a row of training rows for each, and the key that `Dropout` takes. Both
    /// are on the device.
    void useBatches(at::Tensor rows, at::Tensor dropoutKey = {}) {
        rows_ = std::move(rows);
        dropoutKey_ = std::move(dropoutKey);
    }
    /// Says which step's loss is wanted, before any weight has moved in it. It keys a surface's noise.
    virtual void beginStep(Step /*step*/) {}
    /// The loss of one of those batches, with its autograd graph.
    virtual at::Tensor loss(std::int64_t part, Pass pass) = 0;
    /// In evaluation mode; empty when there is nothing to validate on.
    virtual std::optional<Scores> validate() { return std::nullopt; }
    /// The outputs for standardised inputs, in evaluation mode. A surface has none.
    virtual at::Tensor predict(const at::Tensor& /*inputs*/) { return {}; }
    /// Fills the model's gradient in host memory without autograd and returns the loss, if it can.
    virtual std::optional<double> gradientOnHost() { return std::nullopt; }
    /// One-value parameters to report at every step.
    virtual Strings tracked() const { return {}; }

protected:
    at::Tensor rows_;
    at::Tensor dropoutKey_;
};

/// `data` is null for a model that takes none. `state` must outlive the objective.
std::unique_ptr<Objective> makeObjective(const Task& task, const TaskInfo& info, const Dataset* data,
                                         const ModelState& state);

} // namespace lrlab
