#include "core/forecast/design_forecast.h"

#include "core/analysis/seed_results.h"
#include "core/base/input_error.h"
#include "core/optimizers/needs.h"
#include "core/project/edits.h"
#include "core/project/same_design.h"

#include <algorithm>

namespace lrlab {
namespace {

void requireSameTask(const SeenRun& run, const Plan& design) {
    const Plan& own = *run.plan;
    const auto kindOf = [](const Plan& plan) {
        return &plan.groups[fastestGroup(plan)].stages.front().kind();
    };
    const bool hasOtherTask =
        design.task && (!sameTask(own.project, design.project) || rowsPerStep(own) != rowsPerStep(design));
    if (hasOtherTask || kindOf(own) != kindOf(design)) {
        throw InputError(
            "",
            cat(run.name, " has another ", hasOtherTask ? "model, data or batch" : "optimizer",
                " than the design, and the law knows only the rate. A run of the design's own would help"));
    }
}

void requireRateThatLawKnows(const Plan& design) {
    for (const Stage& stage : design.groups[fastestGroup(design)].stages) {
        if (hasOwnResult(stage.optimizer) || !usesRate(stage.optimizer)) {
            throw InputError("", cat(stage.kind().label,
                                     usesRate(stage.optimizer) ? " averages its weights in place of a decay"
                                                               : " does not use the design's rate",
                                     ", so the law does not describe its loss. Tune compares real runs"));
        }
    }
}

/// A mirror cycles under one rate and not under another.
bool hasOtherMomentum(const Plan& one, const Plan& other) {
    return std::ranges::any_of(std::array{Channel::Momentum, Channel::Beta2}, [&](Channel channel) {
        const auto rangeOf = [channel](const Plan& plan) {
            const PlannedCurve* planned = plan.curve(fastestGroup(plan), channel);
            return planned ? std::pair(roundToDigits(planned->curve.at(planned->curve.lowestStep()), 2),
                                       roundToDigits(planned->curve.peak(), 3))
                           : std::pair(0.0, 0.0);
        };
        return rangeOf(one) != rangeOf(other);
    });
}

bool hasDecayed(const SeenRun& run) {
    return std::ranges::any_of(std::span(run.bins).subspan(run.binOf(run.warmup())),
                               [&](const RateBin& bin) { return bin.last < 0.7 * run.peak; });
}

void requireUseful(const Outlook& outlook, const FitBasis& basis) {
    double fall = 0;
    for (const FitPart& part : basis.parts) {
        const auto [lowest, highest] = std::ranges::minmax(part.loss->points, {}, &SeenLoss::Point::loss);
        fall = std::max(fall, highest.loss - lowest.loss);
    }
    if (outlook.isTooEarly) {
        throw InputError("", "the design is too short or too slow to get past the runs' first plunge, in "
                             "which the law does not hold");
    }
    if (outlook.last().value == outlook.least) {
        throw InputError(
            "", "the law goes below 0, which no run's loss did. A longer run would show where it levels off");
    }
    if (!(outlook.last().reach < fall)) {
        throw InputError("", cat("the band would be ±", gapText(outlook.last().reach, 2),
                                 ", which is more than the runs' loss fell by. A run nearer to the design's "
                                 "length and peak would help"));
    }
}

} // namespace

DesignForecast forecastOf(const Predictor& predictor, const Plan& design) {
    requireRateThatLawKnows(design);
    Strings notices = predictor.basis().notices;
    bool isMomentumNoted = false;
    bool anyHasDecayed = false;
    for (const FitPart& part : predictor.basis().parts) {
        const SeenRun& run = *part.run;
        anyHasDecayed |= hasDecayed(run);
        if (run.plan) {
            requireSameTask(run, design);
        }
        if (run.plan && hasOtherMomentum(*run.plan, design) && !std::exchange(isMomentumNoted, true)) {
            notices.push_back(
                cat(run.name, " has another momentum than the design, which the forecast does not see"));
        }
    }
    if (!anyHasDecayed) {
        notices.emplace_back("no run has decayed yet, so what a decay gains is taken from language models. A "
                             "short run with a cooldown would settle it");
    }
    const Outlook outlook = predictor.outlookOf(regimeOf(design));
    requireUseful(outlook, predictor.basis());
    return {resultOf(outlook), notices};
}

} // namespace lrlab
