#pragma once

#include "core/tuning/trial_book.h"
#include "core/tuning/tune_options.h"
#include "core/tuning/tune_report.h"

namespace lrlab {

struct TuneState {
    TuneReport report;
    /// The trials that it needs to go on, which may run side by side; none at the end.
    std::vector<TuneTrial> wanted;
};

/// Goes through Tune's whole search as far as the outcomes reach. It depends on nothing else, so a search
/// that was stopped, or spread over other engines, ends as it would have.
TuneState searchDesigns(const Plan& own, const TuneOptions& options, const TuneOutcomes& outcomes);

/// What the trial trains. A short one has the higher peak that short runs usually want. Throws an InputError.
PlanPtr trialPlan(const Plan& own, const TuneTrial& trial);

} // namespace lrlab
