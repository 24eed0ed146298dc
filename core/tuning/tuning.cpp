#include "core/tuning/tuning.h"

#include "core/base/input_error.h"
#include "core/project/same_design.h"

#include <cmath>
#include <numeric>

namespace lrlab {

Tuning::Tuning(PlanPtr design, const TuneOptions& options, SendRequest send)
    : design_(std::move(design)), send_(std::move(send)), record_{options, startEditionOf(*design_)} {
    checkTuning(*design_, options);
}

void Tuning::start() {
    usedBeforeStart_ = stepsUsed();
    pending_ = 0;
    if (!isFinished()) {
        addTrials();
    }
    QueuedExperiment::start();
}

void Tuning::addTrials() {
    do {
        TuneState state = searchDesigns(*design_, record_.options, record_.outcomes);
        record_.report = std::move(state.report);
        for (const TuneTrial& trial : state.wanted) {
            try {
                const auto make = [this, plan = trialPlan(*design_, trial)] {
                    return std::make_shared<Run>(plan, send_, RunOptions{.shareCores = true});
                };
                queue().add({.make = make, .steps = trial.steps, .onNews = [this, trial](const Run& run) {
                                 follow(trial, run);
                             }});
                ++pending_;
            } catch (const InputError&) {
                // Some schedules cannot be squeezed or scaled that far.
                record_.outcomes[trial] = {};
            }
        }
    } while (pending_ == 0 && !isFinished());
}

void Tuning::follow(const TuneTrial& trial, const Run& run) {
    const RunRecord& result = run.record();
    if (!result.isComplete() || record_.outcomes.contains(trial)) {
        return;
    }
    TuneOutcome& outcome = record_.outcomes[trial] = {.steps = result.steps(), .seconds = result.seconds};
    outcome.loss = result.score().value_or(outcome.loss);
    outcome.firstLoss =
        result.loss().empty() || !std::isfinite(result.loss().front()) ? 0 : result.loss().front();
    if (--pending_ == 0 && !stopped()) {
        addTrials();
    } else {
        record_.report = searchDesigns(*design_, record_.options, record_.outcomes).report;
    }
}

Progress Tuning::progress() const {
    const bool hasMoreToAdd = report().stage < TuneReport::Stage::Finals;
    Progress progress =
        progressTowards(hasMoreToAdd ? tuneBudget(*design_, record_.options) - usedBeforeStart_ : 0);
    progress.done += usedBeforeStart_;
    progress.total += usedBeforeStart_;
    return progress;
}

Step Tuning::stepsUsed() const {
    return std::transform_reduce(record_.outcomes.begin(), record_.outcomes.end(), Step{0}, std::plus(),
                                 [](const auto& entry) { return entry.second.steps; });
}

double Tuning::seconds() const {
    return std::transform_reduce(record_.outcomes.begin(), record_.outcomes.end(), 0.0, std::plus(),
                                 [](const auto& entry) { return entry.second.seconds; });
}

} // namespace lrlab
