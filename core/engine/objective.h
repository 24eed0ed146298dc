#pragma once

#include "core/engine/networks/network.h"
#include "core/engine/scores.h"

#include <cmath>
#include <span>

namespace lrlab {

/// What a run minimises.
class Objective {
public:
    virtual ~Objective() = default;

    /// Sets the step's batches, with a row of training rows for each as `BatchOrder` gives them, and the key
    /// that `Dropout` takes. Both are on the device.
    void useBatches(at::Tensor rows, at::Tensor dropoutKey = {}) {
        rows_ = std::move(rows);
        dropoutKey_ = std::move(dropoutKey);
    }
    /// Says which step's loss is wanted, before any weight has moved in it. It keys a surface's noise.
    virtual void beginStep(Step /*step*/) {}
    /// The loss of one of those batches, with its autograd graph.
    virtual at::Tensor loss(std::int64_t part, Pass pass) = 0;
    /// Adds the next few validation rows, in evaluation mode.
    virtual void addScores(ScoreSums& /*sums*/) {}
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
