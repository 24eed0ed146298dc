#pragma once

#include "core/protocol/messages.h"

namespace lrlab {

/// How long a run had trained by each step, from a few thousand marks at most.
class RunClock {
public:
    struct Mark {
        Step steps = 0;
        double seconds = 0;
    };

    /// The run has now taken `steps`, `seconds` after the last call.
    void add(Step steps, double seconds);
    RunClock until(Step steps) const;

    /// Between marks it is interpolated, and past the last the mean pace goes on.
    double secondsAt(double steps) const;
    double stepsAt(double seconds) const;
    double seconds() const { return marks_.back().seconds; }
    /// The first is of step 0.
    const std::vector<Mark>& marks() const { return marks_; }

private:
    std::vector<Mark> marks_{{}};
};

/// What a run has reported so far.
struct RunRecord {
    /// A step each. A diverged run's last one is not finite.
    Numbers loss;
    std::map<std::string, Numbers> extras;
    std::vector<event::Validation> validations;
    /// By group, when they were asked for.
    std::vector<std::vector<GroupSample>> groupSamples;
    /// From its probes, when it had any.
    std::vector<event::Boundary> boundaries;
    std::vector<event::Sharpness> sharpness;
    std::optional<event::LossSlice> slice;
    /// Of the steps that it took itself.
    double seconds = 0;
    /// With the time of the steps that it inherited from a trunk.
    RunClock clock;
    /// Empty while it runs and after a failure.
    std::optional<RunStatus> status;
    std::map<std::string, double> finalExtras;
    /// Files, if they were asked for. Both are empty unless the run ended in good order.
    std::string weights;
    std::string checkpoint;
    /// Why it differs from an unbroken run of its plan; empty when it does not.
    std::string inexact;

    Step steps() const { return std::ssize(loss); }
    /// It finished or diverged, so there is no more to learn of it.
    bool isComplete() const { return status == RunStatus::Finished || status == RunStatus::Diverged; }
    /// The validation after its last step, or null.
    const event::Validation* finalValidation() const;
    /// What runs are ranked by: the final validation loss, or with no data the last loss. Empty unless it
    /// finished with a finite one.
    std::optional<double> score() const;
    /// It finished, but its loss hardly fell.
    bool collapsed() const;
};

} // namespace lrlab
