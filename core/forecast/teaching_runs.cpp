#include "core/forecast/teaching_runs.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/resizing.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace lrlab {
namespace {

PlanPtr shortRunOf(const Plan& design, Step steps, double peakShare, double decayShare) {
    const PlanPtr shortened = makePlan(withSteps(design, steps));
    const Step warmup = std::min(design.rate(fastestGroup(design)).curve.highestStep(), steps / 10);
    const Spec rate(
        findKind(curveKinds(), "wsd"),
        {{"peak", 1.0},
         {"warmup", Duration::ofSteps(warmup)},
         {"decay", Duration::ofSteps(std::llround(decayShare * static_cast<double>(steps - warmup)))}});
    Project project = shortened->project;
    for (std::size_t group = 0; group < design.groups.size(); ++group) {
        project = withCurve(std::move(project), group, Channel::Lr,
                            rate.with("peak", peakShare * design.rate(group).peak()));
    }
    project.settings = project.settings.with("validate_every", Duration::ofSteps(steps / 20));
    return makePlan(std::move(project));
}

Eigen::VectorXd vectorOf(const Numbers& numbers) {
    return Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers));
}

std::vector<Numbers> swaysOver(const LawFit& fit, const RateBins& bins) {
    return swaysOf(fit, bins, statesUnder(fit.law, bins));
}

/// What ten of its losses, each known to within `error`, would tell of the constants.
Eigen::MatrixXd informationIn(const Plan& run, const LawFit& fit, double error) {
    constexpr Step count = 10;
    const RateBins bins = binsOf(regimeOf(run), 4 * count);
    const std::vector<Numbers> sways = swaysOver(fit, bins);
    Eigen::MatrixXd slopes(std::ssize(fit.neighbours), count);
    for (Step point = 0; point < count; ++point) {
        const auto bin =
            std::ranges::lower_bound(bins, run.timeline.steps * (point + 1) / count, {}, &RateBin::end);
        slopes.col(point) = vectorOf(sways[static_cast<std::size_t>(bin - bins.begin())]) / error;
    }
    return slopes * slopes.transpose();
}

} // namespace

std::vector<PlanPtr> teachingRunsFor(const Plan& design, const Predictor* predictor) {
    constexpr Step fewestSteps = 400;
    const Step steps = design.timeline.steps;
    const Regime regime = regimeOf(design);
    if (steps < fewestSteps || regime.rate.peak() == 0) {
        throw InputError("", cat("short runs need a design with a rate, and of ", fewestSteps,
                                 " steps or more; train this one itself"));
    }
    const FitUnits units =
        predictor ? predictor->units()
                  : FitUnits{.rate = regime.rate.peak(), .steps = static_cast<double>(steps) / 15};
    const LawFit fit = predictor ? predictor->fit() : fitLaw({}, units);
    const double error = units.size * std::max(0.002, fit.roughness);
    const Eigen::VectorXd wanted = vectorOf(swaysOver(fit, binsOf(regime, 40)).back());
    // The neighbours are scaled to what is known now.
    Eigen::MatrixXd known = Eigen::MatrixXd::Identity(wanted.size(), wanted.size());
    std::vector<PlanPtr> runs;
    for (const Step part : predictor ? std::vector<Step>{8, 4} : std::vector<Step>{8, 8, 4}) {
        std::vector<PlanPtr> candidates;
        for (const double peak : {1.0, 0.5}) {
            for (const double decay : {0.2, 0.6, 1.0}) {
                candidates.push_back(shortRunOf(design, steps / part, peak, decay));
            }
        }
        std::erase_if(candidates, [&](const PlanPtr& one) {
            return !runs.empty() && one->project == runs.back()->project;
        });
        runs.push_back(std::ranges::min(candidates, {}, [&](const PlanPtr& one) {
            return wanted.dot((known + informationIn(*one, fit, error)).llt().solve(wanted));
        }));
        known += informationIn(*runs.back(), fit, error);
    }
    return runs;
}

} // namespace lrlab
