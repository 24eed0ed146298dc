#include "core/experiments/finder_budget.h"
#include "core/experiments/rate_finder.h"
#include "core/project/edits.h"
#include "core/project/variables.h"
#include "tests/support/own_tasks.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string adam =
    cat(R"("steps": 300, "optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 1e-5}, )",
        spiralsTask);
const std::string bodyAndHead =
    adam +
    R"(, "groups": [{"name": "body", "match": ["fc1.*", "fc2.*"], "lr_scale": 0.1}, {"name": "head", "match": ["*"]}])";

/// On a budget of 3,000 steps, unless the options have one.
std::unique_ptr<RateFinder> find(const PlanPtr& plan, SweepOptions options = {}, int threads = 1) {
    LocalLink link({"cpu", threads});
    options.budget = options.budget.value_or(Duration::ofSteps(3000));
    auto finder = std::make_unique<RateFinder>(plan, link.sender(), options);
    conduct(*finder, link);
    return finder;
}

} // namespace

class FinderTest : public QObject {
    Q_OBJECT
private slots:
    void trialsConfirmAPeakThatBeatsItsNeighbours() {
        const PlanPtr plan = planOf(adam);
        const auto finder = find(plan);
        const Suggestion found = finder->suggestion();
        QVERIFY(found.confirmed && found.low <= found.peak && found.peak <= found.high);
        QCOMPARE(finder->sweeps().size(), 3U);
        QVERIFY(finder->sweeps()[0].losses != finder->sweeps()[1].losses);
        QVERIFY(finder->report().trials.back().setup.steps == 300 && finder->stepsUsed() <= 3000);
        // Over several seeds, since at too high a rate a run's fate hangs on the processor's rounding.
        const auto lossAt = [&](double factor) {
            const Project project = withDesignPeak(*plan, factor * found.peak.value());
            double sum = 0;
            for (int seed = 0; seed < 6; ++seed) {
                sum += train(makePlan(withSeed(project, seed))).score().value_or(9);
            }
            return sum;
        };
        QVERIFY(lossAt(1) < lossAt(0.1) && lossAt(1) < lossAt(10));
    }

    void shortTrialsConfirmNothingAndSayWhatWould() {
        const PlanPtr plan = planOf(replaceAll(adam, "300", "2000"));
        const auto first = find(plan, {.budget = Duration::ofSteps(1500)});
        const Suggestion rough = first->suggestion();
        QVERIFY(rough.peak && !rough.confirmed && first->stepsUsed() <= 1500);
        QVERIFY(rough.reason.ends_with(grouped(rough.stepsToConfirm) + " steps."));
        const auto second = find(plan, {.budget = Duration::ofSteps(rough.stepsToConfirm)});
        QVERIFY(second->suggestion().confirmed && second->stepsUsed() <= rough.stepsToConfirm);
        QCOMPARE(second->suggestion().stepsToConfirm, 0);
        VERIFY_CONTAINS(refusalOf([&] { find(plan, {.budget = Duration::ofSteps(50)}); }),
                        "the sweeps may take");
    }

    void theUsualBudgetGrowsWhereStepsAreCheap() {
        QVERIFY(budgetOf(*planOf(adam), {}) > 10 * leastUsualBudget);
        QCOMPARE(
            budgetOf(
                *planOf(
                    R"("steps": 9, "lr": 1, "data": {"source": "fashion-mnist"}, "model": {"kind": "cnn"})"),
                {}),
            leastUsualBudget);
    }

    void aRunThatOverfitsGetsALowPeakAndRemediesThatWork() {
        const Scratch scratch;
        const PlanPtr plan = planOf(overfittingDesign(scratch));
        const Suggestion found = find(plan, {.budget = Duration::ofSteps(50'000)})->suggestion();
        const auto lossAt = [&](double peak) {
            return train(makePlan(withDesignPeak(*plan, peak))).score().value();
        };
        QVERIFY(found.confirmed && found.overfits && !found.remedies.empty());
        const double best = lossAt(found.peak.value());
        QVERIFY(best < 0.9 * lossAt(10 * found.peak.value()));
        // Short trials like ten times that peak, so a small budget has to allow for the overfitting unseen.
        const Suggestion rough = find(plan, {.budget = Duration::ofSteps(1500)})->suggestion();
        QVERIFY(!rough.confirmed && rough.low < found.high && lossAt(rough.peak.value()) < 1.1 * best);
        for (const Remedy& remedy : found.remedies) {
            QCOMPARE(train(makePlan(withRemedy(*plan, remedy))).score().value(), remedy.loss);
            QVERIFY(remedy.loss < 1.05 * best);
        }
    }

    void aSurfacesRangeHoldsNoRateThatDiverges() {
        const PlanPtr plan = planOf(
            R"("model": {"kind": "surface", "name": "bowl"}, "steps": 300, "lr": {"kind": "one_cycle", "peak": 0.01})");
        const Suggestion found = find(plan, {.budget = Duration::ofSteps(20'000)})->suggestion();
        QVERIFY(found.confirmed &&
                train(makePlan(withDesignPeak(*plan, found.high))).score().value_or(1) < 1e-3);
    }

    void theAnswerDependsNeitherOnCoresNorOnThePeakGiven() {
        const auto one = find(planOf(adam));
        const auto other = find(makePlan(withDesignPeak(*planOf(adam), 3)), {}, 2);
        QCOMPARE(one->stepsUsed(), other->stepsUsed());
        QCOMPARE(one->suggestion().peak, other->suggestion().peak);
    }

    void itLeavesALaterRunAsItWas() {
        const PlanPtr plan = planOf(adam);
        LocalLink link(oneCore);
        RateFinder finder(plan, link.sender(), {.budget = Duration::ofSteps(3000)});
        conduct(finder, link);
        Run later(plan, link.sender(), withEverything());
        conduct(later, link);
        QVERIFY(figuresOf(later.record()) == figuresOf(train(plan)));
    }

    void itWidensItsRangeOnlyWhenItMay() {
        const PlanPtr plan =
            planOf(R"("steps": 9, "lr": 1, "data": {"source": "fashion-mnist"}, "model": {"kind": "mlp"})");
        for (const bool mayWiden : {false, true}) {
            const auto finder =
                find(plan, {.start = 1e-5, .end = 0.05, .mayWiden = mayWiden, .seeds = 1, .trials = false});
            const Numbers rates = finder->sweeps().at(0).rates;
            QCOMPARE(rates.front(), 1e-5);
            QCOMPARE(rates.at(99), 0.05);
            QCOMPARE(rates.size() > 100, mayWiden);
            QCOMPARE(finder->suggestion().peak.has_value(), mayWiden);
        }
    }

    void aFlatCurveGetsAReasonAndNoTrials() {
        const auto finder = find(planOf(adam), {.start = 1e-9, .end = 1e-7, .mayWiden = false});
        QVERIFY(!finder->suggestion().peak && finder->report().trials.empty());
        VERIFY_CONTAINS(finder->suggestion().reason.c_str(), "never falls");
    }

    void aModelThatIsSlowToStartGetsItsAnswerFromTrials() {
        const PlanPtr plan =
            planOf(cat(R"("steps": 800, "lr": {"kind": "one_cycle", "peak": 0.1}, )", spiralsTask));
        VERIFY_CONTAINS(find(plan, {.trials = false})->suggestion().reason.c_str(), "never falls");
        const double peak = find(plan)->suggestion().peak.value();
        QVERIFY(train(makePlan(withDesignPeak(*plan, peak))).score().value() < 0.3);
    }

    void aStopAtTheTrialsKeepsTheSweepsAnswer() {
        LocalLink link(oneCore);
        RateFinder finder(planOf(adam), link.sender());
        conduct(finder, link, [&](const Event*) {
            if (finder.stage() == RateFinder::Stage::Trials && !finder.stopped()) {
                finder.stop();
            }
        });
        QVERIFY(finder.suggestion().peak && !finder.suggestion().confirmed);
        QCOMPARE(finder.suggestion().peak, find(planOf(adam), {.trials = false})->suggestion().peak);
    }

    void aStopBeforeTheValleyBlamesNoRange() {
        LocalLink link(oneCore);
        RateFinder finder(planOf(adam), link.sender());
        conduct(finder, link, [&](const Event*) {
            if (finder.stepsUsed() >= 30 && !finder.stopped()) {
                finder.stop();
            }
        });
        QCOMPARE(finder.suggestion().reason, "The test was stopped before it had an answer.");
    }

    void aGroupSweptAloneGetsAPeakThatSuitsItBesideTheOthers() {
        const PlanPtr plan = planOf(
            R"("steps": 400, "optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 7e-3},
            "data": {"source": "fashion-mnist"}, "model": {"kind": "mlp", "hidden": [64, 32]},
            "groups": [{"name": "head", "match": ["fc3.*"]}, {"name": "body", "match": ["*"]}])");
        const double peak = find(plan, {.variable = "lr/head"})->suggestion().peak.value();
        const PlanPtr changed = makePlan(findVariable(*plan, "lr/head").set(*plan, peak));
        QVERIFY(train(changed).score().value() < 1.02 * train(plan).score().value());
    }

    void groupsKeepTheirRatiosOrAreHeld() {
        const PlanPtr all = sweepPlan(*planOf(bodyAndHead), {});
        QCOMPARE(all->value(0, Channel::Lr, 99).value(), 0.1);
        QCOMPARE(all->value(1, Channel::Lr, 99).value(), 1.0);
        const PlanPtr body =
            sweepPlan(*planOf(bodyAndHead), {.variable = "lr/body", .start = 0.01, .logarithmic = false});
        QCOMPARE(body->value(0, Channel::Lr, 33).value(), 0.34);
        QCOMPARE(body->value(1, Channel::Lr, 33).value(), 0.0);
    }

    void aSweepFromAStepStartsWhereTheRunStood() {
        const PlanPtr plan = makePlan(withDesignPeak(*planOf(adam), 0.03));
        const auto finder = find(plan, {.from = 200});
        QCOMPARE(finder->sweeps().at(0).losses.at(0), train(plan).loss().at(200));
        VERIFY_CONTAINS(refusalOf([&] { find(plan, {.from = 301}); }), "the run has 300 steps");
    }

    void trialsFromAStepTrainWhatTheSweepTrained() {
        const PlanPtr plan = planOf(cat(
            R"("steps": 1000, "lr": 0.01, "beta2": 0.99, "optimizer": [{"kind": "adam"}, {"kind": "sgd", "at": "50%"}], )",
            spiralsTask,
            R"(, "groups": [{"name": "body", "match": ["fc1.*"], "frozen": "50%"}, {"name": "head", "match": ["*"]}])"));
        for (const auto& [from, optimizer] : {std::pair(100, "adam"), std::pair(600, "sgd")}) {
            const PlanPtr trial = squeezedPlan(*plan, 170, from);
            for (const Step step : {from, from + 169}) {
                QCOMPARE(stageAt(trial->groups[1].stages, step).kind().name, optimizer);
                QCOMPARE(trial->value(0, Channel::Lr, step).value(), from < 500 ? 0 : 0.01);
            }
        }
        QVERIFY(find(plan, {.from = 1000})->suggestion().peak);
    }

    void momentumIsChosenByTrialsAndOverlaysGetASweepEach() {
        const PlanPtr plan = planOf(cat(R"("steps": 150, "lr": 0.02, "momentum": 0.1, )", spiralsTask));
        const auto momentum = find(plan, withSweptVariable({}, findVariable(*plan, "momentum")));
        QVERIFY(momentum->suggestion().peak.value() > 0.8);

        const auto overlaid = find(plan, {.byValidation = true,
                                          .seeds = 1,
                                          .trials = false,
                                          .overlay = "momentum",
                                          .overlayValues = {0.1, 0.95}});
        QCOMPARE(overlaid->overlays().at(0).losses, overlaid->sweeps().at(0).losses);
        QVERIFY(overlaid->overlays().at(1).losses != overlaid->sweeps().at(0).losses);
    }

    void theStopFactorEndsASweepSooner() {
        const PlanPtr plan = planOf(
            R"("steps": 9, "lr": 1, "optimizer": {"kind": "adam"}, "data": {"source": "fashion-mnist"}, "model": {"kind": "mlp"})");
        const auto steps = [&](double factor) {
            return find(plan, {.end = 100, .stopFactor = factor, .seeds = 1, .trials = false})->stepsUsed();
        };
        QVERIFY(steps(1) < steps(1e30));
    }
};

LRLAB_SUITE(FinderTest)
#include "finder_test.moc"
