#include "core/client/engine_pool.h"
#include "core/experiments/loss_map.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string design = cat(R"("steps": 3000, "validate_every": 200, "optimizer": {"kind": "adam"},
    "lr": {"kind": "cosine", "peak": 0.02}, )",
                               spiralsTask);

/// A pool of engines in this process, which take turns.
class LocalPool final : public EngineLink {
public:
    /// One that waits says nothing until it is released.
    EnginePool::MemberId add(const EngineOptions& options = oneCore, bool waits = false) {
        auto link = std::make_shared<LocalLink>(options);
        const auto member = pool.add(cat("engine ", links_.size()), link->sender());
        (waits ? waiting_ : links_)[member] = link;
        return member;
    }

    void release() { links_.merge(waiting_); }

    void lose(EnginePool::MemberId member) {
        pool.remove(member);
        links_.erase(member);
    }

    void send(Request request) override { pool.send(std::move(request)); }

    std::optional<Event> receive() override {
        for (auto link = links_.begin(); !pool.hasEvents() && link != links_.end(); ++link) {
            // One event a turn, so that an engine can be lost with some of them unsaid.
            if (std::optional<Event> event = link->second->receive()) {
                finished[link->first] += std::holds_alternative<event::Ended>(*event) ? 1 : 0;
                spoken_.emplace_back(link->first, std::move(*event));
            }
        }
        for (auto& [member, event] : std::exchange(spoken_, {})) {
            pool.receive(member, std::move(event));
        }
        return pool.next();
    }

    EnginePool pool;
    std::map<EnginePool::MemberId, int> finished;

private:
    std::map<EnginePool::MemberId, std::shared_ptr<LocalLink>> links_;
    std::map<EnginePool::MemberId, std::shared_ptr<LocalLink>> waiting_;
    std::vector<std::pair<EnginePool::MemberId, Event>> spoken_;
};

void turnUntil(Run& run, LocalPool& engines, const std::function<bool()>& holds) {
    while (!holds() && !run.done()) {
        if (const std::optional<Event> event = engines.receive()) {
            run.receive(*event);
        }
    }
}

/// Takes the run to step 1,500 on the lead, loses that, and lets it go on.
void loseLeadHalfway(Run& run, LocalPool& engines) {
    run.holdAt(1500);
    run.start();
    turnUntil(run, engines, [&] { return run.record().steps() == 1500; });
    engines.lose(engines.pool.lead().value());
    run.holdAt(never);
}

Numbers scoresOf(const LossMap& grid) {
    Numbers scores;
    std::ranges::transform(grid.cells(), std::back_inserter(scores), &MapCell::score);
    return scores;
}

} // namespace

class PoolTest : public QObject {
    Q_OBJECT
private slots:
    void aMapSpreadsAndOutlivesAnEngine() {
        const PlanPtr plan = planOf(replaceAll(design, "3000", "300"));
        const std::vector<MapAxis> axes{
            {findVariable(*plan, "seed"), Spacing::Linear, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}};
        LocalLink alone(oneCore);
        LossMap reference(plan, axes, alone.sender());
        conduct(reference, alone);

        LocalPool engines;
        const auto first = engines.add();
        const auto second = engines.add();
        const auto late = engines.add(oneCore, true);
        LossMap grid(plan, axes, engines.sender());
        bool lost = false;
        conduct(grid, engines, [&](const Event*) {
            if (engines.finished[second] == 2 && engines.pool.busyCount() == 2 &&
                !std::exchange(lost, true)) {
                engines.lose(second);
                engines.release();
            }
        });
        QVERIFY(lost && engines.finished[first] > 0 && engines.finished[late] > 0);
        QCOMPARE(scoresOf(grid), scoresOf(reference));
    }

    void aMovedRunKeepsItsCurveAndEndsTheSame() {
        const RunRecord whole = train(design);
        LocalPool engines;
        engines.add();
        engines.add();
        Run run(planOf(design), engines.sender(), withEverything({.keepCheckpoints = true}));
        loseLeadHalfway(run, engines);
        Step fewest = never;
        turnUntil(run, engines, [&] {
            fewest = std::min(fewest, run.record().steps());
            return false;
        });
        QCOMPARE(fewest, 1500);
        QCOMPARE(run.record().loss(), whole.loss());
        QCOMPARE(run.record().series(metric::validationLoss).size(),
                 whole.series(metric::validationLoss).size());
        QVERIFY(run.record().weights == whole.weights);
        QCOMPARE(run.record().inexact, "");
    }

    void otherRoundingMarksItInexact() {
        LocalPool engines;
        engines.add();
        engines.add(byAutograd);
        Run run(planOf(design), engines.sender(), withEverything());
        loseLeadHalfway(run, engines);
        turnUntil(run, engines, [] { return false; });
        VERIFY_CONTAINS(run.record().inexact.c_str(), "first 1,500 losses");
        QVERIFY(run.record().weights == train(design, byAutograd).weights);
    }

    void aResumedRunAndABranchMoveToo() {
        const PlanPtr plan = planOf(design);
        const RunRecord whole = train(plan);
        const RunRecord stopped = train(plan, {.stopAt = 700});
        for (const bool fromEngine : {false, true}) {
            LocalPool engines;
            engines.add();
            engines.add();
            Run trunk(plan, engines.sender(), {.keepCheckpoints = true});
            conduct(trunk, engines);
            RunOptions options;
            if (fromEngine) {
                options.branch = trunk.branchBefore(1400).value();
            } else {
                options.resume = {stopped.checkpoint, stopped.loss()};
            }
            Run run(plan, engines.sender(), withEverything(options));
            loseLeadHalfway(run, engines);
            turnUntil(run, engines, [] { return false; });
            QCOMPARE(run.record().loss(), whole.loss());
            QVERIFY(run.record().checkpoint == whole.checkpoint);
        }
    }

    void aStopWhileCatchingUpGivesNoCheckpointOfAnEarlierStep() {
        LocalPool engines;
        engines.add();
        engines.add();
        Run run(planOf(design), engines.sender(), withEverything());
        loseLeadHalfway(run, engines);
        turnUntil(run, engines, [&] { return !engines.pool.deviceOf(run.id()).empty(); });
        run.stop();
        turnUntil(run, engines, [] { return false; });
        QCOMPARE(run.record().status.value(), RunStatus::Stopped);
        QCOMPARE(run.record().steps(), 1500);
        QVERIFY(run.record().checkpoint.empty());
    }

    void runsWaitForAnEngineAndCanBeStoppedMeanwhile() {
        LocalPool engines;
        const auto waiting = engines.add(oneCore, true);
        Run unwanted(planOf(design), engines.sender());
        Run wanted(planOf(design), engines.sender());
        Run::startTogether({&unwanted, &wanted});
        QVERIFY(!engines.receive());
        unwanted.stop();
        unwanted.receive(engines.receive().value());
        QVERIFY(unwanted.done());
        engines.release();
        turnUntil(wanted, engines, [] { return false; });
        QCOMPARE(wanted.record().status.value(), RunStatus::Finished);
        QCOMPARE(engines.finished[waiting], 1);
    }

    void theHelloSpeaksForAll() {
        EnginePool pool;
        const auto ignore = [](const Request&) {};
        const auto box = pool.add("box", ignore);
        const auto here = pool.add("", ignore);
        pool.receive(
            here, event::Hello{.deviceName = "CPU", .capabilities = {"hold"}, .runsAtOnce = 2, .memory = 8});
        QCOMPARE(std::get<event::Hello>(pool.next().value()).deviceName, "CPU");
        pool.receive(box, event::Hello{.deviceName = "GPU",
                                       .capabilities = {"hold", "stacks"},
                                       .runsAtOnce = 64,
                                       .memory = 100});
        const auto both = std::get<event::Hello>(pool.next().value());
        QCOMPARE(both.deviceName, "GPU (box)");
        QCOMPARE(both.capabilities, Strings{"hold"});
        QCOMPARE(both.runsAtOnce, 66);
        QCOMPARE(both.memory, 16);
    }
};

LRLAB_SUITE(PoolTest)
#include "pool_test.moc"
