#include "core/experiments/retrainer.h"
#include "core/project/first_difference.h"
#include "core/project/run_cost.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// A rate of 0.01 that drops to `late` at step `drop`.
PlanPtr dropping(Step drop, double late = 0.001, const std::string& more = {}, Step steps = 600) {
    return planOf(cat(
        spiralsTask, R"(, "validate_every": 100, "steps": )", steps,
        R"(, "lr": {"kind": "points", "points": [{"at": 0, "value": 0.01, "shape": "hold"}, {"at": )", drop,
        R"(, "value": )", late, "}]}", more.empty() ? R"(, "optimizer": {"kind": "adamw"})" : more));
}

/// A retrainer on the real engine, whose events are handed on one at a time.
struct Desk {
    explicit Desk(const EngineOptions& options = oneCore) : link(options) { retrainer.setCanSteer(true); }

    bool turn() {
        const std::optional<Event> event = link.receive();
        if (event) {
            retrainer.run()->receive(*event);
            retrainer.update();
        }
        return event.has_value();
    }
    const Run& settle() {
        while (turn()) {
        }
        return *retrainer.run();
    }
    const Run& train(const PlanPtr& plan) {
        retrainer.follow(plan, false);
        return settle();
    }

    LocalLink link;
    Retrainer retrainer{link.sender(), [](const Plan&) { return withEverything(); }};
};

/// A retrainer whose engine's answers the test makes up.
struct Script {
    void report(Step steps, double seconds) {
        const Run& run = *retrainer.run();
        tell(event::Metrics{run.id(), run.record().steps(), Numbers(steps, 1.0), {}, seconds});
    }
    void tell(const Event& event) {
        retrainer.run()->receive(event);
        retrainer.update();
    }
    template <class Kind> std::int64_t count() const {
        return std::ranges::count_if(sent,
                                     [](const Request& one) { return std::holds_alternative<Kind>(one); });
    }

    std::vector<Request> sent;
    Retrainer retrainer{[this](Request request) { sent.push_back(std::move(request)); },
                        [](const Plan&) { return RunOptions(); }};
};

bool sameBits(const Run& run, const EngineOptions& engine = oneCore) {
    const RunRecord full = train(run.plan(), {}, engine);
    return figuresOf(run.record()) == figuresOf(full) && run.record().checkpoint == full.checkpoint;
}

} // namespace

class RetrainerTest : public QObject {
    Q_OBJECT
private slots:
    void theFirstDifferenceIsTheFirstStepThatChanged() {
        const auto groups = [](const char* head) {
            return cat(R"(, "groups": [{"name": "h", "match": ["fc3.*"], )", head,
                       R"(}, {"name": "b", "match": ["*"]}])");
        };
        const auto between = [](const PlanPtr& a, const PlanPtr& b) {
            return firstDifference(*a, *b, never);
        };
        const auto ofHeads = [&](const char* a, const char* b) {
            return between(dropping(300, 0, groups(a)), dropping(300, 0, groups(b)));
        };
        QCOMPARE(between(dropping(300), dropping(300)), never);
        QCOMPARE(between(dropping(300), dropping(200)), 200);
        QCOMPARE(firstDifference(*dropping(300), *dropping(200), 200), never);
        QCOMPARE(between(dropping(300), dropping(300, 0.001, {}, 900)), 599);
        QCOMPARE(between(dropping(300, 0, R"(, "seed": 1)"), dropping(300, 0, R"(, "seed": 2)")), 0);
        QCOMPARE(ofHeads(R"("frozen": 70)", R"("frozen": 50)"), 50);
        QCOMPARE(ofHeads(R"("frozen": 70, "lr_scale": 2)", R"("frozen": 70)"), 70);
        QCOMPARE(ofHeads(R"("frozen": true, "lr": 1)", R"("frozen": true)"), never);
        QCOMPARE(ofHeads(R"("optimizer": [{"kind": "sgd"}, {"kind": "adam", "at": 90}])", R"("lr_scale": 1)"),
                 90);
        QCOMPARE(ofHeads(R"("weight_decay": 0.1)", R"("lr_scale": 1)"), 0);
    }

    void aRestartFromACheckpointMatchesAFullRun() {
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            Desk desk(engine);
            desk.train(dropping(300));
            // The second branch uses a checkpoint of the first's own, and the third one that it inherited.
            for (const auto& [drop, from] : {std::pair(400, 256), {500, 384}, {130, 128}, {20, 0}}) {
                const Run& run = desk.train(dropping(drop));
                QCOMPARE(run.inheritedSteps(), from);
                QVERIFY(sameBits(run, engine));
            }
        }
    }

    void changedStartingWeightsRestartFromStepZero() {
        const Scratch scratch;
        const auto startFrom = [&](Step steps) {
            const RunRecord source = train(dropping(5, 0.001, {}, steps), withEverything());
            return scratch.write("start.safetensors", QByteArray::fromStdString(source.weights))
                .toStdString();
        };
        const std::string path = startFrom(10);
        const auto design = [&](Step drop) {
            Project project = dropping(drop)->project;
            project.model = project.model->with("weights", path);
            return makePlan(project);
        };
        Desk desk;
        desk.train(design(300));
        QCOMPARE(desk.train(design(400)).inheritedSteps(), 256);
        startFrom(20);
        const Run& run = desk.train(design(500));
        QCOMPARE(run.inheritedSteps(), 0);
        QVERIFY(sameBits(run));
    }

    void restartsMatchAcrossThawsSwitchesAndLengths() {
        const auto design = [](Step thaw, Step change, Step steps) {
            return dropping(
                50, 0.003,
                cat(R"(, "optimizer": [{"kind": "adam"}, {"kind": "sgd", "interval": 3, "average": true, "at": )",
                    change, R"(}], "groups": [{"name": "a", "match": ["fc1.*"], "frozen": )", thaw,
                    R"(}, {"name": "b", "match": ["*"]}])"),
                steps);
        };
        Desk desk;
        desk.train(design(128, 320, 600));
        for (const auto& [plan, from] : {std::pair(design(128, 330, 600), 320),
                                         {design(140, 330, 600), 128},
                                         {design(140, 330, 750), 576},
                                         {design(140, 330, 448), 384}}) {
            const Run& run = desk.train(plan);
            QCOMPARE(run.inheritedSteps(), from);
            QVERIFY(sameBits(run));
        }
    }

    void checkpointsKeepToTheBudget() {
        const std::size_t one = train(dropping(300)).checkpoint.size();
        for (const auto& [budget, any] : {std::pair(one / 2, false), {one * 5 / 2, true}}) {
            EngineOptions small = oneCore;
            small.checkpointBytes = budget;
            Desk desk(small);
            std::size_t kept = 0;
            const Run& first = desk.train(dropping(590));
            for (auto branch = first.branchBefore(never); branch;
                 branch = first.branchBefore(branch->step - 1)) {
                ++kept;
            }
            QVERIFY(kept * one <= budget && (kept > 0) == any);
            QVERIFY(sameBits(desk.train(dropping(580))));
        }
    }

    void anEditAheadSteersTheRun() {
        Desk desk;
        desk.retrainer.follow(dropping(500), false);
        const RunPtr run = desk.retrainer.run();
        run->setPaused(true);
        for (const Step drop : {450, 550, 520}) {
            desk.retrainer.follow(dropping(drop), true);
        }
        QCOMPARE(&desk.settle(), run.get());
        run->setPaused(false);
        QCOMPARE(&desk.settle(), run.get());
        QVERIFY(run->plan()->project == dropping(520)->project);
        QVERIFY(sameBits(*run));
    }

    void anEditThatTheEngineHasPassedUnseenRestarts() {
        Desk desk;
        desk.retrainer.follow(dropping(500, 0.001, {}, 4000), false);
        while (desk.retrainer.run()->record().steps() == 0) {
            desk.turn();
        }
        const RunPtr first = desk.retrainer.run();
        const Step seen = first->record().steps();
        // The engine takes more steps, of which the client has yet to hear.
        std::vector<Event> unheard;
        while (unheard.empty() || !std::holds_alternative<event::Metrics>(unheard.back())) {
            unheard.push_back(desk.link.receive().value());
        }
        desk.retrainer.follow(dropping(seen, 0.001, {}, 4000), false);
        QVERIFY(first->steering());
        std::ranges::for_each(unheard, [&](const Event& event) { first->receive(event); });
        const Run& run = desk.settle();
        QVERIFY(&run != first.get());
        QVERIFY(sameBits(run));
    }

    void inADragAQuickRunFinishesAndThenTheNewestDesignStarts() {
        Script script;
        script.retrainer.follow(dropping(1), true);
        const RunPtr first = script.retrainer.run();
        script.report(300, 0.2);
        script.retrainer.follow(dropping(2), true);
        const PlanPtr newest = dropping(3);
        script.retrainer.follow(newest, true);
        script.report(300, 0.4);
        QVERIFY(script.retrainer.run() == first);
        script.tell(event::Ended{first->id(), RunStatus::Finished, 0.4});
        QVERIFY(script.retrainer.run()->plan() == newest);
        QCOMPARE(script.count<request::Start>(), 2);
        QCOMPARE(script.count<request::Cancel>(), 0);
    }

    void aSlowRunIsCancelledAndSoIsAnyOnceTheHandLetsGo() {
        for (const auto& [steps, dragging] : {std::pair(100, true), {500, false}}) {
            Script script;
            script.retrainer.follow(dropping(1), true);
            const RunId first = script.retrainer.run()->id();
            script.retrainer.follow(dropping(2), dragging);
            // Starts do not pile up on an engine that has yet to answer.
            QCOMPARE(script.count<request::Start>(), 1);
            script.report(steps, 0.2);
            QCOMPARE(script.count<request::Cancel>(), 1);
            script.tell(event::Metrics{first, steps, {9.0}});
            QCOMPARE(script.retrainer.run()->record().steps(), 0);
        }
    }

    void aLongDragStillGetsWholeCurvesOfARunUnderASecond() {
        for (const auto& [steps, cancels] : {std::pair(150, 1), {50, 2}}) {
            Script script;
            script.retrainer.follow(dropping(1), true);
            for (const Step drop : {2, 3}) {
                script.retrainer.follow(dropping(drop), true);
                script.report(steps, 0.2);
            }
            QCOMPARE(script.count<request::Cancel>(), cancels);
        }
    }

    void onlyLightWorkIsQuick() {
        const std::string fashion = R"("data": {"source": "fashion-mnist"}, "lr": 0.1, "model": {"kind": )";
        QVERIFY(isQuick(*planOf(fashion + R"("mlp"}, "epochs": 2)")));
        QVERIFY(!isQuick(*planOf(fashion + R"("mlp"}, "epochs": 50)")));
        QVERIFY(!isQuick(*planOf(fashion + R"("cnn"}, "epochs": 1)")));
        QVERIFY(!isQuick(*planOf(R"("steps": 10, "lr": 0.1)")));
    }
};

LRLAB_SUITE(RetrainerTest)
#include "retrainer_test.moc"
