// The rates that Transformers' Trainer logs in trainer_state.json.
#include "core/configs/section.h"
#include "core/curves/curves.h"
#include "core/import/import_format.h"
#include "core/import/logged_rate.h"

#include <cmath>

namespace lrlab::importing {
namespace trainer_state_format {

bool recognises(const Source& source) { return source.has("log_history"); }

std::string entryPath(std::size_t index) { return itemPath("log_history", index); }

/// By the log's own step, which is the count of updates made.
CurveSamples loggedRates(const Json& history) {
    if (!history.is_array()) {
        refuseJson("log_history", "a list of log entries", history);
    }
    CurveSamples samples;
    for (std::size_t i = 0; i < history.size(); ++i) {
        if (const Section entry(history[i], entryPath(i)); entry.has("learning_rate")) {
            samples.push_back(
                {entry.whole("step", {}, 0, limits::scheduleSteps), entry.number("learning_rate"), i});
        }
    }
    settle(samples, entryPath);
    if (samples.empty() || samples.back().step == 0) {
        throw InputError("log_history", "no entry after an update has a learning_rate; the run may have been "
                                        "shorter than its logging_steps");
    }
    requireSeveral(samples, "log_history");
    return samples;
}

Imported read(const Source& source, const ImportOptions& options) {
    Imported imported{.source = "a Transformers trainer state"};
    const CurveSamples logged = loggedRates(source.document->at("log_history"));
    const Section state(*source.document, "");
    const Step last = logged.back().step;
    Step steps = state.whole("max_steps", 0, -1, limits::scheduleSteps);
    if (steps < last) {
        steps = std::max(last, options.steps.value_or(last));
        imported.notices.push_back(
            cat("max_steps: does not cover the log, so the run is taken to have ", counted(steps, "step")));
    }
    // The file names no version. This key came in 4.50, one release before the rate was logged earlier.
    const Step lag = source.has("best_global_step") ? 1 : 0;
    Project& project = imported.project;
    imported.notices.emplace_back(setLoggedRate(imported, {logged, lag}, steps) == 1
                                      ? "each logged rate is read as that of the update just made, as "
                                        "Transformers logs it since version 4.51"
                                      : "each logged rate is read as that of the next update, as "
                                        "Transformers logs it before version 4.51");
    const double epoch =
        state.number("global_step", 0) / looseNumber(state.json().value("epoch", Json())).value_or(0);
    if (epoch >= 1 && epoch <= limits::scheduleSteps && std::abs(epoch - std::round(epoch)) < 1e-6) {
        project.settings = project.settings.with("steps_per_epoch", std::round(epoch));
    }
    project.optimizers = {optimizerOf("adamw")};
    project.curves[Channel::WeightDecay] = constantCurve(0);
    imported.notices.emplace_back(
        "the log does not name the optimizer, so Trainer's default is assumed: adamw with no decay");
    return imported;
}

} // namespace trainer_state_format

extern const Format trainerState{trainer_state_format::recognises, trainer_state_format::read,
                                 "transformers"};

} // namespace lrlab::importing
