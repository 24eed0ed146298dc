#include "core/base/json.h"
#include "tests/support/window_driver.h"
#include "ui/schedule/train_plot.h"

#include <QCheckBox>
#include <QSlider>

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// Level at 0.01 until a point at `knee`, from which it falls.
std::string kneeAt(const char* knee, Step steps) {
    return cat(spiralsTask, R"(, "optimizer": {"kind": "adam"}, "steps": )", steps,
               R"(, "lr": {"kind": "points", "points": [{"at": 0, "value": 0.01}, )", R"({"at": )",
               jsonLine(knee), R"(, "value": 0.01}, {"at": )", steps - 1, R"(, "value": 0.002}]})");
}

bool settled(const WindowDriver& app) {
    return app.lab().runs().current() && !app.lab().work().active() &&
           app.newestRun().plan->project == app.plan().project;
}

/// The last step of each line in the loss lane.
Numbers drawnEnds(const WindowDriver& app) {
    Numbers ends;
    for (const QCPGraph* graph : app.find<ui::TrainPlot>("trainPlot")->results().lossLane()->graphs()) {
        if (graph->dataCount() > 0 && graph->pen().style() != Qt::NoPen) {
            ends.push_back(graph->dataMainKey(graph->dataCount() - 1));
        }
    }
    return ends;
}

} // namespace

class RetrainingTest : public QObject {
    Q_OBJECT
private slots:
    void theLossFollowsADragAndPinKeepsARun() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        EVENTUALLY(settled(app));
        const Numbers first = app.newestRun().loss();
        const QPoint peak = app.handle(Channel::Lr, "peak");
        app.dragAlong({peak, peak + QPoint(0, 20), peak + QPoint(0, 40)});
        EVENTUALLY(settled(app));
        QVERIFY(app.window().document().previewing());
        const Numbers second = app.newestRun().loss();
        QVERIFY(second != first);
        app.release();
        QCOMPARE(app.lab().runs().size(), 1);

        app.click("pin");
        QVERIFY(!app.lab().runs().current());
        app.press(QKeySequence::Undo);
        EVENTUALLY(settled(app));
        QCOMPARE(app.lab().runs().size(), 2);
        QVERIFY(app.newestRun().loss() == first && app.lab().runs()[1].result->loss() == second);
        // A design that is pinned needs no second card.
        app.press(Qt::CTRL | Qt::Key_Y);
        QCOMPARE(app.lab().runs().size(), 1);
    }

    void aLateEditRestartsFromACheckpointAndTrainAgrees() {
        const Scratch scratch;
        WindowDriver app(scratch.project(kneeAt("70%", 1000)));
        EVENTUALLY(settled(app));
        app.drag(app.plotPoint(Channel::Lr, 999, 0.002), app.plotPoint(Channel::Lr, 999, 0.006));
        EVENTUALLY(settled(app));
        EVENTUALLY(app.text("status").startsWith("Retrained from step 640 of 1,000"));
        const RunRecord restarted = app.lab().runs().front().training->record();
        app.click("train");
        EVENTUALLY(!app.lab().work().active());
        QCOMPARE(app.newestRun().inheritedSteps, 0);
        QVERIFY(app.newestRun().loss() == restarted.loss() &&
                app.lab().runs().front().training->record().weights == restarted.weights);
        QCOMPARE(app.lab().runs().size(), 1);
    }

    void aSlowTaskWaitsToBeAskedAndIsThenSteered() {
        const Scratch scratch;
        WindowDriver app(scratch.project(kneeAt("70%", 9'000'000)));
        QVERIFY(!app.find<QCheckBox>("retrain")->isChecked() && app.lab().runs().empty());
        app.click("train");
        EVENTUALLY(app.newestRun().steps() > 0);
        const RunId id = app.newestRun().id;
        app.click("retrain");
        app.drag(app.plotPoint(Channel::Lr, 9e6 - 1, 0.002), app.plotPoint(Channel::Lr, 9e6 - 1, 0.006));
        EVENTUALLY(app.newestRun().plan == app.window().document().sharedPlan());
        QCOMPARE(app.newestRun().id, id);
        QCOMPARE(app.lab().runs().size(), 1);

        app.drag(app.plotPoint(Channel::Lr, 0, 0.01), app.plotPoint(Channel::Lr, 0, 0.005));
        EVENTUALLY(app.newestRun().id != id);
        // What Train began is not lost to an edit that cannot steer it.
        QCOMPARE(app.lab().runs().size(), 2);
        EVENTUALLY(app.lab().runs()[1].result->status == RunStatus::Stopped);
        QVERIFY(!app.lab().runs()[1].training->record().weights.empty());
    }

    void theLastWholeCurveStaysAsAGhost() {
        const Scratch scratch;
        // While the file `gate` is there, the engine gets no schedule.
        const QString gate = scratch.filePath("gate");
        const QString engine =
            scratch.script("engine", QString("while read -r line; do case $line in *table*) while [ -e '%1' "
                                             "]; do sleep 0.05; done;; esac; "
                                             "printf '%s\\n' \"$line\"; done | '%2' serve")
                                         .arg(gate, cliPath())
                                         .toUtf8());
        WindowDriver app(scratch.project(shortRun), {engine});
        EVENTUALLY(settled(app));
        const RunId before = app.newestRun().id;
        scratch.write("gate", "");
        app.type("lr.peak", "0.05");
        // The new run has taken the card, has been found not to be brief, and has been drawn so.
        const RunEntry& current = *app.lab().runs().current();
        EVENTUALLY(current.result->id != before && current.ghost && !current.isBrief());
        app.awaitFrame();
        QCOMPARE(current.ghost->result->id, before);
        QCOMPARE(app.newestRun().steps(), 0);
        QCOMPARE(drawnEnds(app), Numbers{49});
        QFile::remove(gate);
        EVENTUALLY(settled(app));
        QVERIFY(!app.lab().runs().current()->ghost);
    }

    void switchedOffItKeepsTheRunAndLeavesEditsAlone() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        EVENTUALLY(settled(app));
        app.press(Qt::CTRL | Qt::Key_L);
        app.type("lr.peak", "0.05");
        QVERIFY(!app.lab().work().active() && app.lab().runs().size() == 1);
        VERIFY_CONTAINS(app.text("hint"), "has not been run");
        app.click("retrain");
        EVENTUALLY(settled(app));
        QCOMPARE(app.lab().runs().size(), 2);
    }

    void aReplayDrawsTheRunUpToItsStepAndEndsAtAnEdit() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        EVENTUALLY(settled(app) && app.find("replay")->isEnabled());
        const RunId id = app.newestRun().id;
        app.click("replay");
        auto* position = app.find<QSlider>("replayStep");
        EVENTUALLY(position->value() > 0);
        app.press(Qt::Key_Home);
        app.press(Qt::Key_Right);
        app.press(Qt::Key_Right);
        QCOMPARE(app.text("replayPlay"), "Play");
        QCOMPARE(drawnEnds(app), (Numbers{2, 2}));
        QCOMPARE(app.newestRun().id, id);
        app.type("lr.peak", "0.05");
        EVENTUALLY(!position->isVisible() && drawnEnds(app) == (Numbers{49, 49}));
    }

    void zoomingInShowsEveryStepOfALongRun() {
        const Scratch scratch;
        WindowDriver app(scratch.project(kneeAt("70%", 40'000)));
        EVENTUALLY(settled(app));
        auto* plot = app.find<ui::TrainPlot>("trainPlot");
        const auto raw = [&] { return plot->results().lossLane()->graphs().front(); };
        const Numbers& loss = app.newestRun().loss();
        EVENTUALLY(drawnEnds(app) == (Numbers{39'999, 39'999}));
        QVERIFY(raw()->dataCount() < 2 * plot->width() + 10);
        QCOMPARE(app.drawnPeaks(2).front(), roundToDigits(std::ranges::max(loss), 6));
        plot->steps().zoom(0.005, 20'000);
        const int place = raw()->findBegin(20'000, false);
        QCOMPARE(raw()->dataMainKey(place + 1), 20'001.0);
        QCOMPARE(raw()->dataMainValue(place + 1), std::max(loss[20'001], raw()->valueAxis()->range().lower));
    }
};

LRLAB_WINDOW_SUITE(RetrainingTest)
#include "retraining_test.moc"
