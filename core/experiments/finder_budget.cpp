#include "core/experiments/finder_budget.h"

#include "core/base/input_error.h"
#include "core/project/run_cost.h"

namespace lrlab {
namespace {

Step mostBeforeTrials(const SweepOptions& options, Step seeds) {
    return options.from + (seeds + std::ssize(options.overlayValues)) * std::ssize(sweptValues(options));
}

} // namespace

Step sweptSeeds(const Plan& design, const SweepOptions& options) {
    if (!learnsFromData(design.project.model)) {
        return 1;
    }
    const bool isTight =
        options.budget && options.trials && options.seeds == SweepOptions().seeds &&
        options.budget->steps(design.timeline, "budget") - options.from < 2 * leastUsualBudget / 3;
    return isTight ? 1 : options.seeds;
}

Step budgetForFirstTrials(const Plan& design, const SweepOptions& options) {
    const SweepOptions usual;
    const Step more =
        mostBeforeTrials(options, sweptSeeds(design, options)) - mostBeforeTrials(usual, usual.seeds);
    return leastUsualBudget + std::max(options.from, more);
}

Step budgetOf(const Plan& design, const SweepOptions& options) {
    if (!options.budget) {
        constexpr double seconds = 4;
        return std::max(budgetForFirstTrials(design, options), stepsWorth(design, seconds));
    }
    const Step budget = options.budget->steps(design.timeline, "budget");
    if (const Step needed = mostBeforeTrials(options, sweptSeeds(design, options)); budget < needed) {
        throw InputError("budget", cat("expected at least the ", counted(needed, "step"),
                                       " that the sweeps may take, got ", grouped(budget)));
    }
    return budget;
}

bool mayOverfit(const Plan& design) {
    constexpr Step manyEpochs = 30;
    const Timeline& timeline = design.timeline;
    return design.taskInfo.data.validationRows > 0 && timeline.stepsPerEpoch &&
           timeline.steps / manyEpochs >= *timeline.stepsPerEpoch;
}

Step budgetForWholeRuns(const Plan& design, const SweepOptions& options) {
    SweepOptions unbounded = options;
    unbounded.budget.reset();
    return budgetForFirstTrials(design, unbounded) + (mayOverfit(design) ? 8 : 5) * design.timeline.steps;
}

} // namespace lrlab
