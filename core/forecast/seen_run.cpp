#include "core/forecast/seen_run.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

using LossPoints = std::vector<SeenLoss::Point>;

/// The deviation that a normal sample with these distances from its middle would have. Outliers do not move
/// it.
double robustDeviation(Numbers gaps) {
    std::ranges::transform(gaps, gaps.begin(), [](double gap) { return std::abs(gap); });
    return gaps.empty() ? 0 : 1.4826 * median(gaps);
}

/// The mean place and loss of a stretch, without what stands far above the rest.
std::optional<SeenLoss::Point> pointOf(const Series& losses, Step first, Step end) {
    constexpr Step mostValues = 400;
    LossPoints some;
    Numbers gaps;
    for (Step index = first; index < end; index += stairCount(end - first, mostValues)) {
        if (std::isfinite(losses.values()[index])) {
            some.push_back({losses.stepAt(index), losses.values()[index]});
            gaps.push_back(losses.values()[index]);
        }
    }
    if (some.empty()) {
        return std::nullopt;
    }
    const double middle = median(gaps);
    std::ranges::for_each(gaps, [middle](double& value) { value -= middle; });
    const double ceiling = some.size() < 5 ? HUGE_VAL : middle + 6 * robustDeviation(gaps);
    std::erase_if(some, [ceiling](const SeenLoss::Point& one) { return one.loss > ceiling; });
    SeenLoss::Point sum;
    for (const auto& [step, loss] : some) {
        sum = {sum.step + step, sum.loss + loss};
    }
    return SeenLoss::Point{sum.step / std::ssize(some), sum.loss / static_cast<double>(some.size())};
}

/// How far each lies from the line through its neighbours, scaled to be like its own noise.
double noiseOf(const LossPoints& points) {
    Numbers gaps;
    for (std::size_t i = std::max<std::size_t>(1, points.size() / 4); i + 1 < points.size(); ++i) {
        const double share = static_cast<double>(points[i].step - points[i - 1].step) /
                             static_cast<double>(points[i + 1].step - points[i - 1].step);
        gaps.push_back((points[i].loss - std::lerp(points[i - 1].loss, points[i + 1].loss, share)) /
                       std::sqrt(1.5));
    }
    return robustDeviation(std::move(gaps));
}

/// A spike stands far above the points a little before it and a little after it too.
void dropSpikes(SeenLoss& seen) {
    constexpr std::size_t reach = 3;
    const LossPoints all = seen.points;
    seen.points.clear();
    for (std::size_t i = 0; i < all.size(); ++i) {
        const double around =
            std::max(all[i - std::min(i, reach)].loss, all[std::min(i + reach, all.size() - 1)].loss);
        if (all[i].loss <= around + 6 * seen.noise + 0.002 * std::abs(around)) {
            seen.points.push_back(all[i]);
        }
    }
}

SeenLoss seenLossOf(const Series& losses, Step steps) {
    constexpr Step stretches = 100;
    SeenLoss seen;
    for (Step stretch = stretches / 20; stretch < stretches; ++stretch) {
        if (const auto point = pointOf(losses, losses.countBefore(steps * stretch / stretches),
                                       losses.countBefore(steps * (stretch + 1) / stretches))) {
            seen.points.push_back(*point);
        }
    }
    seen.noise = noiseOf(seen.points);
    dropSpikes(seen);
    return seen;
}

/// Straight between its entries. If they begin by rising, they rose from 0.
Curve loggedCurve(const Series& rates, Step steps) {
    const auto rateAt = [&rates](Step index) {
        return std::isfinite(rates.values()[index]) ? std::max(0.0, rates.values()[index]) : 0;
    };
    return {steps, [&rates, rateAt](Step step) {
                const Step after = rates.countBefore(step);
                if (after == rates.size() || rates.stepAt(after) == step) {
                    return rateAt(std::min(after, rates.size() - 1));
                }
                const bool warmsUp = after == 0 && rateAt(0) < rateAt(1);
                const Step before = after == 0 ? 0 : rates.stepAt(after - 1);
                return std::lerp(after == 0 ? (warmsUp ? 0 : rateAt(0)) : rateAt(after - 1), rateAt(after),
                                 static_cast<double>(step - before) /
                                     static_cast<double>(rates.stepAt(after) - before));
            }};
}

std::string flawOf(const RunResult& result) {
    const Series& rates = result.series(metric::loggedRate);
    const auto endsInNaN = [&](std::string_view name) {
        return !std::isfinite(result.series(name).last().value_or(0));
    };
    if (result.status == RunStatus::Diverged || endsInNaN(metric::loss) ||
        endsInNaN(metric::validationLoss)) {
        return "diverged, which the law cannot describe. Leave it out, and keep below its peak";
    }
    if (!result.plan && rates.size() < 2) {
        return rates.empty() ? "has no logged rate. Log the rate beside the loss"
                             : "is too short: it has one logged rate. A longer run would help";
    }
    if (!result.plan && 4 * rates.stepAt(0) > result.steps()) {
        return cat("has no rates before step ", grouped(rates.stepAt(0)),
                   ". A log of the whole run, or one that logs more often, would help");
    }
    return {};
}

} // namespace

std::size_t SeenRun::binOf(Step step) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(bins, step, {}, &RateBin::end) - bins.begin());
}

Step SeenRun::warmup() const {
    return std::ranges::find_if(bins, [this](const RateBin& bin) { return bin.last >= 0.98 * peak; })->end -
           1;
}

SeenRun seenRunOf(const LoggedRun& log, const Plan& design, std::string name) {
    if (log.roles().countsEpochs && log.placing().stride == 1 && design.timeline.stepsPerEpoch != 1) {
        return {.name = std::move(name),
                .flaw = "counts epochs of no known length. Give the design the steps in an epoch"};
    }
    SeenRun seen = seenRunOf(*log.result(), design, std::move(name));
    seen.isInProgress = log.isInProgress();
    return seen;
}

SeenRun seenRunOf(const RunResult& result, const Plan& design, std::string name) {
    constexpr Step evenBins = 40;
    SeenRun seen{.name = std::move(name), .plan = result.plan, .steps = result.steps()};
    seen.flaw = seen.steps == 0 ? "" : flawOf(result);
    if (seen.steps == 0 || !seen.flaw.empty()) {
        return seen;
    }
    seen.training = seenLossOf(result.series(metric::loss), seen.steps);
    seen.validation = seenLossOf(result.series(metric::validationLoss), seen.steps);
    std::vector<Step> ends;
    for (const SeenLoss* loss : {&seen.training, &seen.validation}) {
        std::ranges::transform(loss->points, std::back_inserter(ends),
                               [](const SeenLoss::Point& point) { return point.step + 1; });
    }
    Regime regime = regimeOf(result.plan ? *result.plan : design);
    if (!result.plan) {
        regime.rate = loggedCurve(result.series(metric::loggedRate), seen.steps);
    }
    seen.bins = binsOf(regime, evenBins, std::move(ends));
    seen.bins.resize(std::min(seen.bins.size(), seen.binOf(seen.steps - 1) + 1));
    seen.peak = std::ranges::max(seen.bins, {}, &RateBin::last).last;
    return seen;
}

} // namespace lrlab
