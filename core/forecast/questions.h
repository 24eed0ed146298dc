#pragma once

#include "core/forecast/predictor.h"

namespace lrlab {

/// What people ask of a design, each answered in a sentence or two. A run has `taken` its first steps, which
/// no answer changes.
class Questions {
public:
    Questions(const Predictor& predictor, const Plan& design, Step taken);

    /// What a cooldown from here would gain, or with no run under way what the design's own decay does.
    std::string cooldownGain() const;
    /// Of the design's length.
    std::string cooldownLength() const;
    std::string twiceTheSteps() const;
    std::string arrivalAt(double loss) const;

private:
    /// The design's rate until `from`, held until `fall`, and then straight down to 0 at `end`.
    Regime held(Step from, Step fall, Step end) const;
    /// What is to come, drawn out to a run of `steps`.
    Regime stretchedTo(Step steps) const;
    /// From which the rate could be held.
    Step plateauStart() const;

    const Predictor& predictor_;
    Regime design_;
    Step steps_;
    Step taken_;
    Outlook outlook_;
};

/// Such as `0.021 ± 0.008`, and that it is within the band if it is.
std::string gainText(const Estimate& gain);

} // namespace lrlab
