#pragma once

#include "core/engine/host/layers/cross_entropy.h"
#include "core/engine/host/layers/layer.h"
#include "core/engine/run_state.h"

namespace lrlab {

/// A run's model on the CPU with its backward pass written out. It allocates only in its first step.
/// Autograd's `Objective` is the reference that the tests hold it to.
class HostNetwork {
public:
    /// For the run's training rows, or without `training` for those that it validates on. `run` must outlive
    /// it, and it is good until a parameter thaws.
    HostNetwork(const RunState& run, int threads, bool training);

    /// Fills the model's gradient with the mean over the step's batches, and returns their loss. Between two
    /// batches it may heed the deadline and return nothing; the next call then goes on from there.
    std::optional<double> computeGradient(BatchOrder& order, Step step, Clock::time_point deadline);
    /// Adds its next few examples.
    void addScores(ScoreSums& sums);

private:
    struct Loss {
        double sum;
        Matrix gradient;
    };

    Matrix forward(std::span<const std::int64_t> rows, const Turn& turn);
    /// The gradient is that of the sum times `weight`. It may take the outputs' place.
    Loss lossOf(const Matrix& outputs, std::span<const std::int64_t> rows, float weight);
    std::int64_t countCorrect(const Matrix& outputs) const;

    const RunState& run_;
    const Examples& examples_;
    int threads_;
    /// The predictions in an example: a text's context, or one.
    std::int64_t places_;
    std::int64_t examplesInTurn_;
    bool drops_;
    LayerPtr layers_;
    Buffer inputs_;
    std::vector<std::int64_t> labels_;
    CrossEntropy crossEntropy_;
    /// Of the step that is under way.
    std::int64_t nextPart_ = 0;
    double lossSum_ = 0;
};

} // namespace lrlab
