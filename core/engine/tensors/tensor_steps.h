#pragma once

#include "core/engine/recorder.h"
#include "core/engine/tensors/step_model.h"

namespace lrlab {

/// Takes blocks of steps in tensor operations. A block's batches and coefficients go to the device at once,
/// each step looks its own up by a counter there, and the results come back at once. So every step asks for
/// the same work, which is recorded once and replayed.
/// Second-order optimizers branch on losses, SOAP on the step, and surfaces are evaluated on the host, so
/// they are not recorded.
class TensorSteps {
public:
    /// `recorder` must outlive it. While that is empty, or where it returns nothing, steps are not replayed.
    TensorSteps(std::unique_ptr<StepModel> model, const RunState& like, const Recorder& recorder);

    /// Takes the same number of steps for each run: at most `most`, and as many as fit in about `time`.
    std::vector<Block> take(const RunStates& runs, Step most, Clock::duration time);
    bool failedToRecord() const;

private:
    struct Replay {
        int rehearsals = 0;
        bool wasTried = false;
        std::function<void()> play;
    };

    void sendTables(const RunStates& runs, Step length);
    /// `update` takes the loss and moves the weights.
    void step(bool measures, const std::function<void(const at::Tensor&)>& update);
    void firstOrderStep(bool measures);
    /// `samples` says whether any step of these runs measures.
    void replayStep(bool measures, bool samples);
    at::Tensor groupSums(const at::Tensor& values) const;
    std::vector<Block> readBack(const RunStates& runs, Step length) const;

    std::unique_ptr<StepModel> model_;
    const Recorder& recorder_;
    std::optional<double> clipNorm_;
    /// The offset and length of each in the flat buffers.
    std::vector<std::pair<std::int64_t, std::int64_t>> groups_;
    /// By group, for those that find their own rate. Such a run is in no stack.
    std::map<std::int64_t, at::Tensor> estimates_;
    std::map<std::string, std::int64_t> trackedOffsets_;
    /// Which of the block's steps is next.
    at::Tensor counter_;
    /// These have a row for each step of a block.
    at::Tensor rows_;
    /// [step, word, run]; undefined for a model with no dropout.
    at::Tensor dropoutKeys_;
    at::Tensor coefficients_;
    /// [step, run]: how far the `ema` moves; undefined without one.
    at::Tensor averageShares_;
    /// [step, the loss and then the tracked values, run].
    at::Tensor results_;
    /// [step, field of `GroupSums`, group, run].
    at::Tensor sums_;
    /// Of a plain step, and of one that measures the groups.
    std::array<Replay, 2> replays_;
    Step fitting_ = 1;
};

} // namespace lrlab
