#include "core/experiments/trial_verdict.h"
#include "tests/support/fixtures.h"

#include <cmath>

using namespace lrlab;
using namespace lrlab::test;

namespace {

struct Climb {
    Suggestion found;
    Step spent = 0;
    Step longest = 0;
};

/// With made-up losses in place of training. It expects the best peak not to move with the length.
Climb climb(Step runSteps, Step budget, const std::function<double(const TrialSetup&)>& lossOf) {
    TrialLadder ladder({.runSteps = runSteps,
                        .budget = budget,
                        .firstBudget = 1200,
                        .first = {.first = 3e-3, .last = 0.1, .startingLoss = 2},
                        .expected = LengthTrend{0, 0.15}});
    Climb result;
    for (auto setups = ladder.next(); !setups.empty(); setups = ladder.next()) {
        for (const TrialSetup& setup : setups) {
            ladder.add({setup, lossOf(setup), lossOf(setup)});
            result.spent += setup.steps;
            result.longest = std::max(result.longest, setup.steps);
        }
    }
    result.found = verdictOf(ladder).value();
    return result;
}

double bestPeakFor(Step steps) { return 0.02 * std::pow(static_cast<double>(steps) / 170, -0.5); }

double inAMovingValley(const TrialSetup& setup) {
    return 0.4 + 0.08 * std::pow(std::log(setup.value / bestPeakFor(setup.steps)), 2);
}

double timesOff(const Climb& result, Step runSteps) {
    return std::exp(std::abs(std::log(result.found.peak.value() / bestPeakFor(runSteps))));
}

} // namespace

class TrialLadderTest : public QObject {
    Q_OBJECT
private slots:
    void anyBudgetIsKeptAndOnlyWholeRunsConfirm() {
        for (const Step run : {30, 200, 1000, 17'000}) {
            for (Step budget = 1200; budget < 400'000; budget = budget * 3 / 2) {
                const Climb result = climb(run, budget, inAMovingValley);
                QVERIFY(result.spent <= budget && result.longest <= run);
                QVERIFY(!result.found.confirmed || (result.longest == run && timesOff(result, run) < 1.7));
                QVERIFY(result.found.confirmed || budget < 1200 + 10 * run);
            }
        }
    }

    void aRunOutOfReachGetsTheMeasuredTrendAndAWiderRange() {
        const Step run = 200'000;
        const Climb assumed = climb(run, 1200, inAMovingValley);
        const Climb measured = climb(run, 60'000, inAMovingValley);
        const Climb whole = climb(run, 20 * run, inAMovingValley);
        QVERIFY(timesOff(assumed, run) > 20 && timesOff(measured, run) < 2 && !measured.found.confirmed);
        QVERIFY(measured.found.low < bestPeakFor(run) && bestPeakFor(run) < measured.found.high);
        QVERIFY(measured.found.high / measured.found.low > whole.found.high / whole.found.low);
    }

    void aLuckyRateAmongBadOnesIsNotSuggested() {
        const Suggestion found =
            climb(1000, 50'000, [](const TrialSetup& setup) {
                const bool isLucky = setup.value > 0.06 && setup.value < 0.11;
                return isLucky ? 0.1 : (setup.value > 0.025 ? 1.5 : inAMovingValley(setup));
            }).found;
        QVERIFY(found.confirmed && found.high < 0.025);
    }

    void ratesThatDoAlikeMakeAPlateau() {
        const Suggestion found = climb(300, 20'000, [](const TrialSetup& setup) {
                                     return setup.value > 1e-3 && setup.value < 0.5 ? 0.1 : 1.5;
                                 }).found;
        QVERIFY(found.isPlateau && found.confirmed && found.high > 20 * found.low);
        QVERIFY(found.low > 1e-3 && found.high < 0.5);
        VERIFY_CONTAINS(found.reason.c_str(), "plateau");
    }
};

LRLAB_SUITE(TrialLadderTest)
#include "trial_ladder_test.moc"
