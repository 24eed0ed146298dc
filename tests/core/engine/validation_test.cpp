#include "core/project/run_cost.h"
#include "core/store/resuming.h"
#include "tests/support/training.h"

#include <cmath>

using namespace lrlab;
using namespace lrlab::test;

class ValidationTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// Two steps, and then a validation that is thousands of times as long.
    PlanPtr longValidation() const {
        const QString path = scratch_.write("long.txt", QByteArray("the quick brown fox. ").repeated(20'000));
        return planOf(cat(R"("data": {"source": "text", "batch_size": 2, "validation": 0.5, "path": ")",
                          path.toStdString(),
                          R"("}, "model": {"kind": "transformer"}, "steps": 2, "lr": 0.001)"));
    }

private slots:
    void aStopInsideOneKeepsTheStepsAndTheNextRunMakesItUp() {
        const PlanPtr plan = longValidation();
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            LocalLink link(engine);
            Run run(plan, link.sender(), {.stopsToResume = true});
            Progress inside;
            conduct(run, link, [&](const Event* event) {
                if (std::get_if<event::Validating>(event) && inside.validating == 0) {
                    inside = run.progress();
                    run.stop();
                }
            });
            const RunRecord& stopped = run.record();
            QVERIFY(inside.validating > 0 && inside.secondsLeft > 0);
            QVERIFY(stopped.status == RunStatus::Stopped && stopped.steps() == 2 &&
                    !stopped.has(metric::validationLoss));
            const SavedRun saved{.checkpoint = stopped.checkpoint,
                                 .header = parseCheckpoint(stopped.checkpoint).header,
                                 .rows = stopped};
            QVERIFY(owesValidation(*plan, saved) && checkResuming(*plan, saved).notices.empty());
            const RunRecord rest =
                train(plan, {.resume = {{stopped.checkpoint, stopped.loss(), true}}}, engine);
            QVERIFY(rest.status == RunStatus::Finished && rest.weights == stopped.weights);
            QVERIFY(std::abs(rest.score().value() - stopped.loss().back()) < 0.5 &&
                    rest.has(metric::validationLoss));
        }
    }

    void itCountsInTheTimeLeftAndInWhatIsQuick() {
        Project project = longValidation()->project;
        RunResult begun;
        begun.plan = makePlan(project);
        begun.add(metric::loss, 0, 1);
        begun.seconds = 1;
        QVERIFY(begun.secondsLeft(2) > 500 && begun.secondsLeft(2, false) == 1);
        project.described->data.validationRows = 1;
        QVERIFY(isQuick(*makePlan(project)));
        project.described->data.validationRows = 1'000'000;
        QVERIFY(!isQuick(*makePlan(project)));
    }

    void errorsAreInTheTargetsOwnUnits() {
        // With nothing to learn from and a rate of 0, the model predicts one value for every row.
        const QString path =
            scratch_.write("prices.csv", "a,price\n1,1000\n1,3000\n1,1000\n1,3000\n1,5000\n1,9000\n");
        const PlanPtr plan = planOf(cat(
            R"("data": {"source": "csv", "split": "last", "validation": 0.34, "equal_rows": "apart", "predict": "numbers", "path": ")",
            path.toStdString(), R"("}, "model": {"kind": "mlp", "hidden": [2]}, "steps": 1, "lr": 0)"));
        for (const EngineOptions& engine : {oneCore, byAutograd}) {
            const RunRecord record = train(plan, {}, engine);
            // The training targets are ±1 in units of 1,000, so that value lies under 5,000.
            const double mean = record.finalValue(metric::meanAbsolute).value();
            const double squares = mean * mean + 2000 * 2000;
            QVERIFY(std::abs(mean - 5000) < 1000 * std::sqrt(record.loss()[0] - 1) + 0.1);
            QCOMPARE(difference({record.finalValue(metric::rootMeanSquare).value(),
                                 record.finalValue(metric::explained).value(), record.score().value()},
                                {std::sqrt(squares), 1 - squares / 4e6, squares / 1e6}, 1e-5),
                     "");
        }
    }

    void aStepThatGoesRoundTheDataIsTheSameOnEveryPath() {
        const auto lossesAt = [](Step accumulate, const EngineOptions& engine) {
            return train(
                       cat(R"("data": {"source": "spirals", "batch_size": 500}, "model": {"kind": "mlp", "hidden": [4]}, "steps": 3, "lr": 0.5, "accumulate": )",
                           accumulate),
                       engine)
                .loss();
        };
        const Step epoch = planOf(R"("data": {"source": "spirals", "batch_size": 500}, "steps": 1, "lr": 1)")
                               ->timeline.stepsPerEpoch.value();
        for (const EngineOptions& engine : {oneCore, byAutograd, asOnGpu}) {
            QCOMPARE(difference(lossesAt(300 * epoch, engine), lossesAt(epoch, oneCore), 1e-4), "");
        }
    }
};

LRLAB_SUITE(ValidationTest)
#include "validation_test.moc"
