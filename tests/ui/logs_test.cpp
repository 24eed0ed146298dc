#include "core/client/engine_kinds.h"
#include "tests/support/event_records.h"
#include "tests/support/window_driver.h"
#include "ui/lab/saved_engines.h"

#include <QListWidget>
#include <QSettings>
#include <QTreeWidget>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::string_literals;

namespace {

constexpr const char* loggedDesign =
    R"("steps": 2000, "lr": {"kind": "cosine", "peak": 0.001, "warmup": 100})";

/// A run of that design, a second a step.
void logSteps(const QString& folder, Step first, Step end, double scale = 1) {
    const PlanPtr plan = planOf(loggedDesign);
    std::string bytes;
    for (Step step = first; step < end; step += 10) {
        const auto time = static_cast<double>(step);
        bytes += scalarRecord("lr", step, scale * plan->rate(0).curve.at(step), time) +
                 scalarRecord("train/loss", step, 2 + 30 / (time + 10), time) +
                 scalarRecord("odd", step, 7, time);
    }
    appendTo(folder.toStdString() + "/events.out.tfevents.1", bytes);
}

Numbers firstRates(const WindowDriver& app, std::size_t count) {
    Numbers rates = valuesOf(app.plan());
    rates.resize(count);
    return rates;
}

} // namespace

class LogsTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { QSettings().clear(); }

    void aDroppedLogJoinsTheProjectAndIsFollowed() {
        const Scratch scratch;
        const QString run = scratch.filePath("tuesday");
        logSteps(run, 0, 500);
        WindowDriver app(scratch.project(loggedDesign));
        const PlanPtr design = app.window().document().sharedPlan();
        app.drop("trainPlot", run);
        EVENTUALLY(app.text("banner").contains("the loss is \"train/loss\""));
        QCOMPARE(app.window().document().sharedPlan(), design);
        VERIFY_CONTAINS(app.text("logVerdict"), "is the design's throughout");
        logSteps(run, 500, 1400);
        EVENTUALLY(app.text("logState").startsWith("#1 tuesday · step 1,391 of 2,000 · 10 min"));
        flushEvents();
        QVERIFY(difference(app.drawnPeaks(0), {0.001, 0.001}, 0.01).isEmpty());
        QVERIFY(!app.drawnPeaks(1).empty());

        app.click("logSeries");
        app.choose("logLoss", "odd");
        QCOMPARE(app.newestRun().loss().back(), 7);
        app.find<QListWidget>("logLanes")
            ->findItems("train/loss", Qt::MatchExactly)
            .at(0)
            ->setCheckState(Qt::Checked);
        QVERIFY(app.newestRun().has("train/loss"));
        app.click("closeSeries");
        app.drop("trainPlot", run);
        EVENTUALLY(app.text("banner").contains("the loss is \"odd\""));
        QCOMPARE(app.lab().runs().size(), 1U);
    }

    void thePastIsLockedAndTheRestCanBeChanged() {
        const Scratch scratch;
        const QString run = scratch.filePath("run");
        logSteps(run, 0, 800);
        WindowDriver app(scratch.project(loggedDesign));
        const Numbers past = firstRates(app, 791);
        app.drop("trainPlot", run);
        EVENTUALLY(app.window().document().lockedSteps() == 791);
        flushEvents();
        const QPoint end = app.handle(Channel::Lr, "end");
        app.drag(end, end - QPoint(0, 30));
        QVERIFY(app.curve().number("end") > 0);
        app.type("lr.peak", "5e-4");
        app.choose("lr.kind", "Linear");
        app.type("length", "3000");
        QCOMPARE(app.plan().timeline.steps, 3000);
        QCOMPARE(firstRates(app, 791), past);
        app.type("length", "500");
        QCOMPARE(app.plan().timeline.steps, 3000);

        // The run goes on as it was, so a cooldown starts from what it really has.
        logSteps(run, 800, 1000);
        EVENTUALLY(app.text("logVerdict").contains("has not taken up the change at step 791"));
        app.click("coolDown");
        QCOMPARE(app.plan().timeline.steps, 1240);
        Numbers designed = valuesOf(*planOf(loggedDesign));
        designed.resize(992);
        QCOMPARE(firstRates(app, 992), designed);
        app.click("acceptOffer");
        VERIFY_CONTAINS(app.text("resuming"), "until step 991");
        app.click("closeExport");

        app.click("lockPast");
        app.click("lr:forgetPast");
        QVERIFY(app.curve().past().empty());
    }

    void aLogOfAnotherRateSaysWhyAndLocksNothing() {
        const Scratch scratch;
        logSteps(scratch.filePath("run"), 0, 800, 8);
        WindowDriver app(scratch.project(loggedDesign));
        app.drop("trainPlot", scratch.filePath("run"));
        EVENTUALLY(app.text("logVerdict").contains("8 times the design's"));
        QCOMPARE(app.window().document().lockedSteps(), 0);
        app.click("useLogSchedule");
        QCOMPARE(app.curve().number("peak"), 0.008);
        QCOMPARE(app.window().document().lockedSteps(), 791);
        app.press(QKeySequence::Undo);
        QCOMPARE(app.curve().number("peak"), 0.001);
        QCOMPARE(app.window().document().lockedSteps(), 0);
    }

    void aRunOfNoKnownShapeIsCooledDownFromItsLoggedRate() {
        const Scratch scratch;
        const auto logRates = [&](Step first, Step end) {
            for (Step step = first; step < end; step += 10) {
                appendTo(scratch.filePath("run/events.out.tfevents.1").toStdString(),
                         scalarRecord("lr", step, 1 / (100 + static_cast<double>(step))) +
                             scalarRecord("loss", step, 2));
            }
        };
        logRates(0, 401);
        WindowDriver app(scratch.project(loggedDesign));
        app.drop("trainPlot", scratch.filePath("run"));
        EVENTUALLY(app.text("logVerdict").contains("another shape"));
        app.click("coolDown");
        QCOMPARE(app.window().document().lockedSteps(), 401);
        VERIFY_CONTAINS(app.text("logVerdict"), "is the design's throughout");
        logRates(410, 901);
        EVENTUALLY(app.text("logVerdict").contains("has not taken up the change at step 401"));
        app.click("lowerRate");
        QCOMPARE(difference({valuesOf(app.plan()).at(900), valuesOf(app.plan()).at(901)}, {1e-3, 5e-4}, 1e-6),
                 "");
    }

    void theLockFollowsALightningRunIntoItsNextVersion() {
        const Scratch scratch;
        logSteps(scratch.filePath("logs/version_0"), 0, 500);
        WindowDriver app(scratch.project(loggedDesign));
        app.drop("trainPlot", scratch.filePath("logs"));
        EVENTUALLY(app.window().document().lockedSteps() == 491);
        logSteps(scratch.filePath("logs/version_1"), 400, 700);
        EVENTUALLY(app.window().document().lockedSteps() >= 690);
        QCOMPARE(app.lab().runs().size(), 2U);
    }

    void theProjectOpensWhenItsLogIsGone() {
        const Scratch scratch;
        const QString project = scratch.project(loggedDesign);
        const QString run = scratch.filePath("run");
        logSteps(run, 0, 500);
        {
            WindowDriver app(project);
            app.drop("trainPlot", run);
            EVENTUALLY(app.lab().runs().size() == 1);
        }
        logSteps(run, 500, 700);
        {
            const WindowDriver app(project);
            EVENTUALLY(app.newestRun().steps() == 691);
            QCOMPARE(app.lab().runs().size(), 1U);
        }
        QVERIFY(QDir(run).removeRecursively());
        WindowDriver app(project);
        EVENTUALLY(app.text("logState").contains("as it was last read"));
        QCOMPARE(app.newestRun().loss().size(), 70U);
        VERIFY_CONTAINS(app.text("logVerdict"), "is the design's throughout");
        app.showPage("compare");
        QCOMPARE(app.find<QAbstractItemView>("results")->model()->rowCount(), 1);
    }

    void aCopyOfThisFormatOpens() {
        const Scratch scratch;
        const QString project = scratch.project(loggedDesign);
        const std::filesystem::path runs = QString(project).replace(".json", "-runs").toStdString();
        std::filesystem::create_directories(runs);
        std::filesystem::copy("tests/cases/kept-log", runs / "1");
        const WindowDriver app(project);
        QCOMPARE(app.newestRun().loss().size(), 20U);
        QCOMPARE(app.newestRun().series(metric::validationLoss).end(), 100);
    }

    void aConfigAndItsLogAreOpenTogetherInEitherOrder() {
        WindowDriver app;
        app.drop("trainPlot", "tests/cases/logs/llama_factory");
        EVENTUALLY(app.text("logState").contains("step 100 of 100"));
        const Scratch scratch;
        app.drop("trainPlot",
                 scratch.write(
                     "args.yaml",
                     "learning_rate: 0.01\nmax_steps: 100\nwarmup_steps: 10\nlr_scheduler_type: cosine\n"));
        EVENTUALLY(app.text("logVerdict").contains("is the design's throughout"));
        // A run that is over leaves the design free for the next.
        QCOMPARE(app.window().document().lockedSteps(), 0);
        app.click("extendRun");
        QCOMPARE(app.window().document().lockedSteps(), 100);
        app.click("acceptOffer");
        VERIFY_CONTAINS(app.text("resuming"), "checkpoint-100\")");
    }

    void aFolderOfRunsListsThem() {
        const Scratch scratch;
        for (const char* name : {"runs/a1", "runs/a2", "runs/b"}) {
            logSteps(scratch.filePath(name), 0, 50);
        }
        WindowDriver app(scratch.project(loggedDesign));
        app.answerDialog([&] {
            QCOMPARE(app.find<QTreeWidget>("logRuns")->topLevelItemCount(), 3);
            QTest::keyClicks(app.find("logFilter"), "a");
            QTest::keySequence(app.find("logRuns"), QKeySequence::SelectAll);
            app.click("acceptLog");
        });
        app.drop("trainPlot", scratch.filePath("runs"));
        EVENTUALLY(app.lab().runs().size() == 2);
    }

    void aLogOnAnotherMachineIsFollowedThroughItsEngine() {
        const Scratch scratch;
        // A stand-in that greets as a login shell may, and runs its last word here.
        scratch.script("ssh", "echo Welcome; for last; do :; done; exec sh -c \"$last\"");
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", scratch.path().toUtf8() + ':' + path);
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        ui::saveEngine(Spec(findKind(engineKinds(), "ssh"),
                            {{"name", "box"s}, {"host", "box"s}, {"program", cliPath().toStdString()}}),
                       "");
        const QString run = scratch.filePath("it's $here");
        logSteps(run, 0, 500);
        const QString project = scratch.project(loggedDesign);
        {
            WindowDriver app(project);
            app.openLog(run + "-not", "box");
            EVENTUALLY(app.text("banner").contains("No such file"));
            app.openLog(run, "box");
            EVENTUALLY(app.text("logState").contains("step 491 of 2,000"));
            logSteps(run, 500, 600);
            EVENTUALLY(app.newestRun().steps() == 591);
        }
        logSteps(run, 600, 700);
        WindowDriver app(project);
        VERIFY_CONTAINS(app.text("logState"), "step 591 of 2,000 · not followed");
        app.click("followLog");
        EVENTUALLY(app.newestRun().steps() == 691);
    }
};

LRLAB_WINDOW_SUITE(LogsTest)
#include "logs_test.moc"
