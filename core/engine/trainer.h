#pragma once

#include "core/engine/kept_checkpoints.h"
#include "core/engine/probes/prober.h"
#include "core/engine/run_state.h"

namespace lrlab {

/// The exception being handled, as an event.
event::Failed engineFailure(RunId run, const std::string& deviceName);

/// One run: where its blocks of steps must end, and the events that follow from them. Its events wait in an
/// outbox, so that it can work on any thread.
class Trainer {
public:
    /// `kept` must outlive it.
    Trainer(std::unique_ptr<RunState> run, KeptCheckpoints& kept, std::string deviceName);

    RunId id() const { return run_->setup.run; }
    RunState& runState() const { return *run_; }
    bool ended() const { return ended_; }
    void setPaused(bool paused) { paused_ = paused; }
    /// While its probes have work to do, it takes no step.
    bool isProbing() const { return !ended_ && prober_ && prober_->busy(); }
    bool canProbe() const { return isProbing() && !paused_; }
    /// Does some of that work, and no more after the deadline.
    void probe(Clock::time_point deadline);
    bool canAdvance() const {
        return !ended_ && !paused_ && !isProbing() && (isValidating() || run_->table.end() > run_->step);
    }

    /// How long the next block may be.
    Step mostSteps() const;
    /// Moves the run past a block that took `seconds`.
    void report(Block block, double seconds);
    /// While it is, it advances by `validate` and takes no step.
    bool isValidating() const { return validation_.has_value(); }
    /// `addScores` adds some rows each time, and is not called again after the deadline.
    void validate(Clock::time_point deadline, const std::function<void(ScoreSums&)>& addScores);
    /// Sends the steps that wait for their validation. They do, lest a client that stops there cut it short.
    void releaseSteps();
    /// Within a validation it follows that, or the step's row would lack it.
    void sendSnapshot();
    void end(RunStatus status, bool sendFiles = true, bool toResume = false);
    /// Ends the run with the exception being handled.
    void fail();

    std::vector<Event> takeEvents() { return std::exchange(outbox_, {}); }

private:
    struct Validating {
        ScoreSums sums;
        /// Of the run's own weights, while those of its `ema` are being added up.
        std::optional<event::Validation> scores;
    };

    bool validationIsDue() const;
    /// What follows a block and its validation.
    void closeBlock();
    void postFiles(bool both);
    /// Ends a run that has taken its last step, once its probes are done.
    void endIfOver();

    std::unique_ptr<RunState> run_;
    KeptCheckpoints& kept_;
    std::string deviceName_;
    std::unique_ptr<Prober> prober_;
    std::optional<event::Ended> divergence_;
    std::optional<Validating> validation_;
    Clock::time_point validationToldAt_;
    std::vector<Event> unsentSteps_;
    /// Where the last block began.
    Step blockStart_ = 0;
    bool owesSnapshot_ = false;
    std::vector<Event> outbox_;
    double seconds_ = 0;
    bool paused_ = false;
    bool ended_ = false;
};

} // namespace lrlab
