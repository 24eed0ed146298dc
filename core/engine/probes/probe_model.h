#pragma once

#include "core/engine/run_state.h"

namespace lrlab {

/// A copy of a run's model for probes to move and differentiate, with the training rows that stand for its
/// loss. It has no dropout.
class ProbeModel {
public:
    /// `run` must outlive it.
    explicit ProbeModel(const RunState& run);

    /// Takes the run's weights and statistics as they are now.
    void catchUp();
    /// Those of the groups that have thawed by the run's step.
    std::vector<at::Tensor> trainedParameters() const;
    /// Where its weights stand.
    double loss();

    const RunState& run;
    const ModelState state;
    const std::unique_ptr<Objective> objective;
};

/// `count` of the training rows, on the model's device. They are always the same, and all of them if it has
/// no more.
at::Tensor sampleRows(const RunState& run, std::int64_t count);

} // namespace lrlab
