#pragma once

#include "core/tuning/tune_design.h"

#include <set>

namespace lrlab {

struct TuneTrial {
    TuneDesign design;
    Step steps = 0;
    /// Counted from the design's own.
    Step seed = 0;

    auto operator<=>(const TuneTrial&) const = default;
};

struct TuneOutcome {
    /// Infinite if it diverged or made no valid project.
    double loss = std::numeric_limits<double>::infinity();
    /// Of its first step; 0 if it took none.
    double firstLoss = 0;
    Step steps = 0;
    double seconds = 0;
};

using TuneOutcomes = std::map<TuneTrial, TuneOutcome>;

/// Looks up the trials that a search asks for, and notes what they cost and which have yet to be run.
class TrialBook {
public:
    explicit TrialBook(const TuneOutcomes& outcomes) : outcomes_(outcomes) {}

    /// Under `count` seeds from `first`. Empty until all of them have been run.
    std::optional<Numbers> losses(const TuneDesign& design, Step steps, Step first, Step count);

    /// By all that were asked for, run or not.
    Step spent() const { return spent_; }
    const std::vector<TuneTrial>& wanted() const { return wanted_; }
    /// Before any training, once a trial has shown it.
    double startingLoss() const { return startingLoss_; }

private:
    const TuneOutcomes& outcomes_;
    std::set<TuneTrial> asked_;
    std::vector<TuneTrial> wanted_;
    Step spent_ = 0;
    double startingLoss_ = 0;
};

} // namespace lrlab
