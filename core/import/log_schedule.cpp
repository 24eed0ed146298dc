#include "core/import/log_schedule.h"

#include "core/curves/curves.h"
#include "core/import/import_format.h"
#include "core/import/logged_rate.h"
#include "core/project/plan.h"

#include <algorithm>

namespace lrlab {
namespace importing {
namespace {

LoggedRate rateIn(const LoggedSeries& series) {
    LoggedRate rate;
    for (Step index = 0; index < series.points.size(); ++index) {
        if (const double value = series.points.values()[index]; channelBounds(Channel::Lr).holds(value)) {
            const bool isWidened = isSinglePrecision(value) && withoutWidening(value) != value;
            rate.samples.push_back({series.points.stepAt(index), isWidened ? withoutWidening(value) : value});
            rate.tolerance = isWidened ? 1e-6 : rate.tolerance;
        }
    }
    if (rate.samples.empty()) {
        throw InputError("", cat("none of the values of ", quote(series.name), " could be a rate"));
    }
    requireSeveral(rate.samples, "");
    return rate;
}

void setByEpoch(Imported& imported, CurveSamples samples, const ImportOptions& options) {
    if (!options.stepsPerEpoch) {
        throw ImportQuestion(ImportQuestion::Need::StepsPerEpoch, "",
                             "the log has its rate by epoch, and does not say how many steps an epoch has");
    }
    const Step first = std::min<Step>(1, samples.front().step);
    std::ranges::for_each(samples, [first](CurveSample& sample) { sample.step -= first; });
    const Step epoch = *options.stepsPerEpoch;
    const Step steps = (samples.back().step + 1) * epoch;
    if (steps > limits::scheduleSteps) {
        throw InputError("", cat("its epochs come to more than ", grouped(limits::scheduleSteps), " steps"));
    }
    Project& project = imported.project;
    project.length = Duration::ofSteps(options.steps.value_or(steps));
    project.curves[Channel::Lr] = curveThrough(std::move(samples), epoch, "lr", imported.notices);
    imported.notices.emplace_back("the rate is logged once an epoch, so each value holds for its epoch");
}

void setByStep(Imported& imported, LoggedRate rate, const LoggedRun& log, const ImportOptions& options) {
    rate.lag = log.placing().first;
    const Step last = rate.samples.back().step;
    std::optional<Step> steps = log.length() >= last ? log.length() : options.steps;
    const bool isGiven = steps && log.length() < last;
    if (const std::optional<Step> likely = steps ? std::nullopt : likelyLengthOf(rate)) {
        steps = likely;
        imported.notices.push_back(
            cat("the log does not give the run's length, and its decay points to ", counted(*steps, "step")));
    }
    const Step reached = std::max(log.result()->steps(), last + 1 - rate.lag);
    setLoggedRate(imported, rate, steps.value_or(reached));
    Project& project = imported.project;
    const bool isCut = project.length.amount() < static_cast<double>(steps.value_or(never));
    if (!isCut) {
        return;
    }
    std::erase_if(imported.notices, [&](const std::string& text) {
        return (isGiven || !steps || options.goesOn) && text.starts_with("the log ends after");
    });
    if (options.goesOn) {
        const auto guessed = std::min<Step>(
            std::llround(roundToDigits(2.5 * static_cast<double>(reached), 1)), limits::scheduleSteps);
        project.length = Duration::ofSteps(steps.value_or(guessed));
        imported.notices.push_back(cat("the log does not show the rest, so its last rate holds",
                                       steps ? "" : ", and the length is a guess"));
    } else if (isGiven || !steps) {
        project.length = Duration::ofSteps(steps.value_or(reached));
    }
}

} // namespace
} // namespace importing

std::string exportTargetOf(const LoggedRun& log) {
    const Strings& rates = log.roles().of(Meaning::Rate);
    if (log.content().facts().format == "Transformers") {
        return "transformers";
    }
    return !rates.empty() && rates.front().starts_with("lr-") ? "lightning" : "";
}

Imported importLog(const LoggedRun& log, const ImportOptions& options) {
    using namespace importing;
    const Strings& names = options.column.empty() ? log.roles().of(Meaning::Rate) : Strings{options.column};
    const LoggedSeries* series = names.empty() ? nullptr : log.content().find(names.front());
    if (!series) {
        throw InputError("", names.empty() ? "found no rate among the log's series"
                                           : cat("the log has no series ", quote(names.front())));
    }
    const std::string& format = log.content().facts().format;
    Imported imported{.source = cat("the rate ", quote(series->name), " of a log (", format, ")"),
                      .notices = log.content().notices()};
    LoggedRate rate = rateIn(*series);
    // More than this are updates, beside a loss that counts batches.
    constexpr Step mostEpochs = 1000;
    if (log.roles().countsEpochs ||
        (series->lags() && (options.stepsPerEpoch || series->points.end() <= mostEpochs))) {
        setByEpoch(imported, std::move(rate.samples), options);
    } else {
        setByStep(imported, std::move(rate), log, options);
    }
    Project& project = imported.project;
    if (options.stepsPerEpoch) {
        project.settings =
            project.settings.with("steps_per_epoch", static_cast<double>(*options.stepsPerEpoch));
    }
    project.optimizers = {optimizerOf("adamw")};
    imported.notices.emplace_back("the log does not name an optimizer; assumed adamw");
    if (format == "Transformers") {
        project.curves[Channel::WeightDecay] = constantCurve(0);
    }
    imported.exportTarget = exportTargetOf(log);
    makePlan(project);
    return imported;
}

} // namespace lrlab
