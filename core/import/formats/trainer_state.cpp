// The rates that Transformers' Trainer logs in trainer_state.json.
#include "core/curves/curves.h"
#include "core/import/import_format.h"
#include "core/import/recognition.h"
#include "core/import/section.h"

#include <cmath>

namespace lrlab::importing {
namespace trainer_state_format {

bool recognises(const Source& source) { return source.has("log_history"); }

std::string entryPath(std::size_t index) { return itemPath("log_history", index); }

/// By the log's own step, which is the count of updates made.
Samples loggedRates(const Json& history) {
    if (!history.is_array()) {
        refuseJson("log_history", "a list of log entries", history);
    }
    Samples samples;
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

/// By update, where the entry of step s has the rate of update s − `lag`.
Samples byUpdate(Samples logged, Step lag, Step end) {
    for (Sample& sample : logged) {
        sample.step -= lag;
    }
    std::erase_if(logged, [&](const Sample& sample) { return sample.step < 0 || sample.step >= end; });
    return logged;
}

/// Sets the project's rate and length.
void setRate(Imported& imported, const Samples& logged, Step steps, Step lag) {
    Strings& notices = imported.notices;
    const Step usualLag = lag;
    std::optional<Recognised> known = recogniseSchedule(byUpdate(logged, lag, steps), steps);
    const auto isRounder = [&](const std::optional<Recognised>& other) {
        return other && (!known || other->digits < known->digits);
    };
    if (const auto other = recogniseSchedule(byUpdate(logged, 1 - lag, steps), steps); isRounder(other)) {
        known = other;
        lag = 1 - lag;
    }
    const auto late = !known || known->digits > 1
                          ? recogniseSchedule(byUpdate(logged, 0, steps + 1), steps, true)
                          : std::nullopt;
    if (isRounder(late)) {
        known = late;
        lag = usualLag;
        notices.push_back(
            cat("the logged rates fall up to ", counted(std::max<Step>(1, late->delay - lag), "step"),
                " behind this schedule, as when fp16's scaler skips updates; the design has none skipped"));
    }
    notices.emplace_back(lag == 1
                             ? "each logged rate is read as that of the update just made, as Transformers "
                               "logs it since version 4.51"
                             : "each logged rate is read as that of the next update, as Transformers logs "
                               "it before version 4.51");
    Project& project = imported.project;
    const Step last = logged.back().step;
    if (known) {
        notices.push_back(
            cat("lr: this ", known->curve.kind().name, " curve has all ",
                counted(std::ssize(byUpdate(logged, lag, steps)), "logged rate"),
                known->hasRivals ? ", though the log is too sparse to settle the warm-up" : ""));
        project.curves[Channel::Lr] = known->curve;
    } else {
        notices.emplace_back("no standard schedule has all the logged rates, so they are kept as they are");
        project.curves[Channel::Lr] = curveThrough(byUpdate(logged, lag, steps + 1), 1, "lr", notices);
    }
    // A rate that has not begun to fall may do so in any way.
    const bool showsRest = known && (known->curve.find("peak") || 10 * last >= 9 * steps);
    project.length = Duration::ofSteps(showsRest ? steps : last);
    if (last < steps) {
        notices.push_back(cat("the log ends after ", grouped(last), " of ", counted(steps, "step"),
                              showsRest ? ", and the curve goes on as it began"
                                        : ", and does not show the rest, so the design ends there"));
    }
}

Imported read(const Source& source, const ImportOptions& options) {
    Imported imported{.source = "a Transformers trainer state"};
    const Samples logged = loggedRates(source.document->at("log_history"));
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
    setRate(imported, logged, steps, lag);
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
