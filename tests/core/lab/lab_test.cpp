#include "core/analysis/seed_results.h"
#include "core/experiments/map_axis_text.h"
#include "core/lab/baseline.h"
#include "core/lab/lab_core.h"
#include "core/project/forks.h"
#include "core/store/metrics_file.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

PlanPtr atRate(double rate, Step steps = 60) {
    return planOf(cat("\"steps\": ", steps, ", \"lr\": ", rate, ", ", spiralsTask));
}

/// The lab on the built-in engine, with no window and no event loop.
struct Bench : LabHost {
    void send(Request request) override { link.send(std::move(request)); }
    void startEngines() override {}
    void resetEngines(EngineScript wanted) override { served = std::move(wanted); }
    const EngineScript& script() const override { return served; }
    std::string deviceOf(RunId /*run*/) const override { return "CPU"; }
    void notify(LabChange /*change*/) override {}
    void reportFailure(const event::Failed& failure) override { failures.push_back(failure.text()); }

    void edit(double rate, bool dragging = false) {
        const PlanPtr plan = atRate(rate);
        lab.runs.setDesign(plan);
        lab.live.retrain(plan, plan, dragging);
    }
    void until(const std::function<bool()>& isSo) {
        for (const QDeadlineTimer deadline(60'000); !isSo();) {
            QVERIFY(!deadline.hasExpired());
            if (const std::optional<Event> event = link.receive()) {
                lab.receive(*event);
            }
        }
    }
    void finish() {
        until([this] { return !lab.work.active(); });
    }
    std::vector<int> numbers() const {
        std::vector<int> all;
        std::ranges::transform(lab.runs, std::back_inserter(all), &RunEntry::number);
        return all;
    }

    LocalLink link{oneCore};
    EngineScript served;
    Strings failures;
    LabCore lab{*this};
};

} // namespace

class LabTest : public QObject {
    Q_OBJECT
private slots:
    void theBaselineIsTheChosenRunThePinnedOneOrTheDesignBeforeTheEdit() {
        Bench bench;
        RunList& runs = bench.lab.runs;
        const auto baselineRate = [&] { return baselineOf(runs).value().run.design->peakRate(0); };
        const auto editTo = [&](double rate, bool dragging = false) {
            bench.edit(rate, dragging);
            bench.finish();
        };
        editTo(0.1);
        QVERIFY(!baselineOf(runs) && effectText(runs).empty());
        for (const double rate : {0.2, 0.3}) {
            editTo(rate, true);
            QCOMPARE(baselineRate(), 0.1);
        }
        editTo(0.3);
        QCOMPARE(baselineRate(), 0.1);
        const double now = train(atRate(0.3)).score().value();
        const double change = now - train(atRate(0.1)).score().value();
        QCOMPARE(effectText(runs), cat("val loss ", lossText(now), change < 0 ? ", −" : ", +",
                                       gapText(std::abs(change), 2), " from before the edit"));
        editTo(0.4);
        QCOMPARE(baselineRate(), 0.3);
        runs.editCard(1, [](RunCard& card) { card.pinned = true; });
        editTo(0.5);
        editTo(0.6);
        QCOMPARE(baselineRate(), 0.4);
        runs.chooseBaseline(2);
        editTo(0.7);
        QCOMPARE(baselineRate(), 0.6);
        runs.remove(2);
        QCOMPARE(baselineRate(), 0.4);
    }

    void anEffectIsHeldAgainstTheSeedsSpreadOnceThatIsKnown() {
        Bench bench;
        bench.edit(0.3);
        bench.finish();
        bench.lab.forks.repeat(1, 5);
        bench.finish();
        for (const auto& [rate, verdict] :
             {std::pair(0.301, "\nwithin"), {0.302, "\nwithin"}, {1e-5, "\nbeyond"}}) {
            bench.edit(rate);
            bench.finish();
            VERIFY_CONTAINS(effectText(bench.lab.runs).c_str(), verdict);
        }
    }

    void theCurrentRunFollowsEditsUntilItIsPinned() {
        Bench bench;
        bench.edit(0.1);
        bench.finish();
        bench.edit(0.2);
        QCOMPARE(bench.lab.runs.size(), 1U);
        QVERIFY(bench.lab.runs.current()->hasWholeGhost());
        bench.finish();
        QVERIFY(!bench.lab.runs.current()->ghost);
        QCOMPARE(bench.lab.runs.current()->result->loss(), train(atRate(0.2)).loss());

        bench.lab.runs.editCard(1, [](RunCard& card) { card.pinned = true; });
        bench.edit(0.3);
        QCOMPARE(bench.numbers(), (std::vector{2, 1}));
        // A kept run has this design, so nothing is trained.
        bench.edit(0.2);
        QCOMPARE(bench.numbers(), std::vector{1});
        QVERIFY(!bench.lab.work.active() && bench.lab.runs.runOfDesign() == 1);
    }

    void anEditKeepsTheRunThatTrainBegan() {
        Bench bench;
        bench.lab.live.train(atRate(0.1, 100'000));
        bench.until([&] { return bench.lab.runs.front().result->steps() > 0; });
        bench.edit(0.2);
        bench.finish();
        QCOMPARE(bench.numbers(), (std::vector{2, 1}));
        const RunEntry& begun = *bench.lab.runs.entry(1);
        QVERIFY(!begun.current && begun.result->status == RunStatus::Stopped &&
                !begun.training->record().weights.empty());
    }

    void aStoredResultIsForkedAndRepeated() {
        Bench bench;
        const PlanPtr plan = atRate(0.1);
        bench.lab.runs.insert({{{std::make_shared<RunResult>(train(plan)), plan}, {}, 1}});
        const PlanPtr cooled = makePlan(forkedToCooldown(*plan, 30, SegmentShape::Linear));
        bench.lab.forks.fork(1, 30, {{cooled, "Cooled"}});
        bench.lab.forks.repeat(1, 3);
        bench.finish();
        const RunResult& fork = *bench.lab.runs.entry(2)->result;
        QCOMPARE(fork.inheritedSteps, 30);
        QVERIFY(fork.inexact.empty() && figuresOf(fork) == figuresOf(train(cooled)));
        QCOMPARE(bench.lab.runs.entry(1)->seeds().size(), 3U);
        QVERIFY(bench.lab.work.latest() == WorkKind::Forks);
    }

    void aForkOfOtherLossesIsInexact() {
        Bench bench;
        const auto trunk = std::make_shared<RunResult>(train(atRate(0.3)));
        trunk->plan = atRate(0.1);
        bench.lab.runs.insert({{{trunk, trunk->plan}, {}, 1}});
        bench.lab.forks.fork(1, 30, {{trunk->plan, "Again"}});
        bench.finish();
        VERIFY_CONTAINS(bench.lab.runs.entry(2)->result->inexact.c_str(), "other losses, from step 1");
    }

    void aResultWithNoPlanIsNotTrainedAgain() {
        Bench bench;
        bench.lab.runs.add({{std::make_shared<RunResult>(parseMetrics("step,loss\n0,1\n9,0.5\n"))}});
        bench.edit(0.1);
        bench.finish();
        QVERIFY(bench.lab.runs.entry(1)->visible);
        VERIFY_CONTAINS(refusalOf([&] { bench.lab.forks.repeat(1, 3); }), "has no design");
    }

    void allWorkEndsWithoutAnEngine_data() {
        QTest::addColumn<bool>("lost");
        QTest::newRow("lost") << true;
        QTest::newRow("restarted") << false;
    }
    void allWorkEndsWithoutAnEngine() {
        QFETCH(bool, lost);
        Bench bench;
        const PlanPtr plan = atRate(0.1, 100'000);
        bench.lab.live.train(plan);
        bench.lab.forks.trainBeside({{plan, "One"}, {plan, "Two"}});
        bench.lab.searches.findRate(plan, {});
        bench.lab.searches.startMap(plan, {parseMapAxis("seed=1,2,3", *plan)}, false);
        const RunPtr probe = bench.lab.probes.start(ProbeKind::Sharpness, plan);
        QVERIFY(bench.lab.work.kindOf(*bench.lab.work.active()) == WorkKind::RangeTest);
        bench.until([&] { return bench.lab.runs.entry(1)->result->steps() > 0; });

        lost ? bench.lab.loseEngines("It fell over.") : bench.lab.access.allowScript({"model.py", "python3"});
        QVERIFY(!bench.lab.work.active() && probe->done());
        QVERIFY(std::ranges::all_of(bench.lab.runs, &RunResult::done, &RunEntry::result));
        const RunResult& first = *bench.lab.runs.entry(1)->result;
        QVERIFY(first.steps() > 0);
        QCOMPARE(first.failure.value_or(""), lost ? "It fell over." : "");
        QCOMPARE(bench.lab.searches.map()->settledCount(), 0U);
    }

    void aScriptRunsOnlyOnceItIsAllowed() {
        Bench bench;
        VERIFY_CONTAINS(refusalOf([&] { bench.lab.access.serve("model.py"); }),
                        "only once you have allowed it");
        bench.lab.access.allowScript({"model.py", "python3"});
        QCOMPARE(bench.script().path, "model.py");
        bench.lab.access.forgetScripts();
        QVERIFY(bench.script().path.empty() && !bench.lab.access.allows("model.py"));
    }

    void aRemovedRunStopsAndCanBePutBack() {
        Bench bench;
        bench.lab.live.train(atRate(0.1, 100'000));
        RunEntry removed = bench.lab.runs.remove(1);
        QVERIFY(removed.result->status == RunStatus::Stopped && !bench.lab.work.active());
        bench.lab.live.train(atRate(0.2));
        bench.lab.runs.insert({std::move(removed)});
        bench.finish();
        QCOMPARE(bench.numbers(), (std::vector{2, 1}));
    }

    void aRefusalByTheEngineIsReportedOnce() {
        Bench bench;
        bench.lab.live.train(atRate(0.1));
        bench.lab.receive(event::Failed{bench.lab.runs.front().result->id, "no room"});
        bench.lab.receive(event::Notice{"later"});
        QCOMPARE(bench.failures, Strings{"no room"});
    }
};

LRLAB_SUITE(LabTest)
#include "lab_test.moc"
