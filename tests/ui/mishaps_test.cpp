#include "core/project/edits.h"
#include "tests/support/window_driver.h"

#include <QLineEdit>
#include <QMessageBox>

#include <csignal>

using namespace lrlab;
using namespace lrlab::test;
using ui::GroupColumn;

/// Bad input and failing engines, in the real window.
class MishapsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aRefusedFieldKeepsItsTextAndTheDesign() {
        WindowDriver app(scratch_.project(shortRun));
        const Project before = app.plan().project;
        app.type("lr.peak", "fast");
        QCOMPARE(app.text("lr.peak:error"), R"(Peak: expected a number of at least 0, got "fast")");
        QCOMPARE(app.text("lr.peak"), "fast");
        app.press(Qt::Key_Escape);
        QCOMPARE(app.text("lr.peak"), "0.1");
        QCOMPARE(app.text("lr.peak:error"), "");

        app.type("momentum.value", "1.5");
        VERIFY_CONTAINS(app.text("momentum.value:error"), "below 1, got 1.5");
        app.choose("model.kind", "CNN");
        VERIFY_CONTAINS(app.text("model.kind:error"), "needs images");
        QCOMPARE(app.text("model.kind"), "MLP");
        app.editCell(0, GroupColumn::Scale, "-1");
        QCOMPARE(app.text("banner"), R"(Rate × of group “all”: expected a number of at least 0, got "-1")");
        QVERIFY(app.plan().project == before);
        QVERIFY(!app.window().isWindowModified());
    }

    void textThatIsStillBeingTypedCounts() {
        WindowDriver app(scratch_.project(shortRun));
        app.find("lr.peak")->setFocus();
        app.press(QKeySequence::SelectAll);
        QTest::keyClicks(app.find("lr.peak"), "0.02");
        app.click("train");
        QCOMPARE(designPeak(*app.newestRun().plan), 0.02);
    }

    void aBareLengthKeepsItsUnit() {
        WindowDriver app(scratch_.project(shortRun));
        app.type("length", "2 epochs");
        app.type("length", "3");
        QCOMPARE(app.text("length"), "3 epochs");
    }

    void undoWorksFromInsideAField() {
        WindowDriver app(scratch_.project(shortRun));
        app.type("lr.peak", "0.5");
        app.press(QKeySequence::Undo);
        QCOMPARE(designPeak(app.plan()), 0.1);
        QCOMPARE(app.text("lr.peak"), "0.1");
    }

    void aBadFileLeavesTheOpenProject() {
        WindowDriver app(scratch_.project(shortRun));
        const Project before = app.plan().project;
        app.answerFileDialog(scratch_.write(
            "bad.json", R"({"lrlab": 1, "steps": 5, "lr": {"kind": "one_cycle", "peek": 1}})"));
        app.press(QKeySequence::Open);
        VERIFY_CONTAINS(app.text("banner"), R"(bad.json: lr.peek: unknown key "peek"; did you mean "peak"?)");
        QVERIFY(app.plan().project == before);
    }

    void unsavedWorkAndCommentsAreNotLost() {
        const QByteArray commented = "// my notes\n" + QByteArray::fromStdString(projectOf(shortRun));
        const QString path = scratch_.write("commented.json", commented);
        WindowDriver app(path);
        app.type("lr.peak", "0.25");
        app.answerQuestion(QMessageBox::Cancel);
        app.press(Qt::CTRL | Qt::Key_Q);
        QVERIFY(app.window().isVisible());
        app.answerQuestion(QMessageBox::Save);
        app.press(Qt::CTRL | Qt::Key_Q);
        QVERIFY(!app.window().isVisible());
        VERIFY_CONTAINS(contentsOf(path), R"("peak": 0.25)");
        QCOMPARE(contentsOf(path + ".orig"), commented);
    }

    void whatCannotTrainSaysWhy() {
        WindowDriver app(scratch_.project(R"("steps": 100000000, "lr": {"kind": "one_cycle", "peak": 0.1})"));
        app.choose("model.kind", "MLP");
        app.click("train");
        VERIFY_CONTAINS(app.text("banner"), "at most 10,000,000 steps");
        app.type("length", "10");
        app.type("model.hidden", "1000000, 1000000");
        app.click("train");
        EVENTUALLY(app.text("banner").contains("of memory"));
    }

    void aKilledEngineIsReplacedAndItsCurvesStay() {
        WindowDriver app(scratch_.project(cat(R"("steps": 10000000, "lr": 0.1, )", spiralsTask)));
        app.click("train");
        EVENTUALLY(app.newestRun().steps() > 100);
        const Project design = app.plan().project;
        const auto engine = static_cast<pid_t>(app.lab().engines().processId("auto"));
        QVERIFY(engine > 0 && kill(engine, SIGKILL) == 0);
        EVENTUALLY(app.text("banner").contains("was killed (signal 9)"));
        QVERIFY(app.plan().project == design);
        QVERIFY(app.newestRun().steps() > 100 && !app.drawnPeaks(2).empty());

        app.type("length", "50 steps");
        app.click("train");
        EVENTUALLY(app.newestRun().status == RunStatus::Finished);
        QCOMPARE(app.lab().runs().size(), 2U);
        QCOMPARE(app.text("banner"), "");
    }

    void aFaultyEngineIsExplained_data() {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("message");
        QTest::newRow("exits") << QByteArray("echo 'no such library' >&2; exit 3")
                               << "exited with status 3, saying “no such library”";
        QTest::newRow("crashes") << QByteArray("ulimit -c 0; kill -SEGV $$") << "crashed with signal 11";
        QTest::newRow("babbles") << QByteArray("exec yes hello") << "broke the protocol";
        QTest::newRow("never ends a line") << QByteArray("exec cat /dev/zero") << "longer than the limit";
        QTest::newRow("is newer") << QByteArray(R"(echo '{"type": "hello", "protocol": 9}'; exec sleep 60)")
                                  << "speaks protocol 9";
        QTest::newRow("is missing") << QByteArray() << "could not be started";
    }

    void aFaultyEngineIsExplained() {
        QFETCH(QByteArray, script);
        QFETCH(QString, message);
        WindowDriver app(
            {}, {script.isEmpty() ? scratch_.filePath("absent") : scratch_.script("engine", script)});
        EVENTUALLY(app.newestRun().done());
        VERIFY_CONTAINS(app.text("banner"), message);
        QVERIFY(!app.find("stop")->isEnabled());
    }

    void aSilentEngineDoesNotHoldUpTheWindow() {
        WindowDriver app({}, {scratch_.script("engine", "exec sleep 600")});
        app.type("lr.peak", "0.02");
        QCOMPARE(designPeak(app.plan()), 0.02);
        QCOMPARE(app.text("status"), "Starting the engine…");
        app.click("stop");
        EVENTUALLY(!app.lab().work().active());
        QCOMPARE(app.text("banner"), "");
    }

    void anEngineThatFloodsDoesNotHoldUpTheWindow() {
        for (const QByteArray flood : {R"(exec yes '{"type": "chatter"}')", "exec yes chatter >&2",
                                       R"(exec yes '{"type": "notice", "message": "chatter"}')"}) {
            WindowDriver app(
                {}, {scratch_.script(
                        "engine", R"(echo '{"type": "hello", "protocol": 1, "device": "cpu"}';)" + flood)});
            app.type("lr.peak", "0.02");
            QCOMPARE(designPeak(app.plan()), 0.02);
            app.press(Qt::CTRL | Qt::Key_Period);
            EVENTUALLY(!app.lab().engines().running());
        }
    }

    void anEngineThatDoesNotStopIsEnded() {
        WindowDriver app(
            {},
            {scratch_.script("engine",
                             R"(echo '{"type": "hello", "protocol": 1, "device": "cpu"}'; exec sleep 600)")});
        EVENTUALLY(app.text("status") == "Preparing the run…");
        app.click("stop");
        EVENTUALLY(app.text("banner").contains("did not answer Stop"));
    }

    void anUnusableCardIsExplained() {
        WindowDriver app(
            {},
            {scratch_.script(
                "engine",
                R"(echo '{"type": "hello", "protocol": 1, "device": "cpu", "device_name": "CPU", "device_note": "The driver is old."}'; exec sleep 600)")});
        EVENTUALLY(app.lab().work().hello().has_value());
        QCOMPARE(app.text("banner"), "Training runs on CPU. The driver is old.");
        QCOMPARE(app.text("device"), "CPU, automatic");
    }
};

LRLAB_WINDOW_SUITE(MishapsTest)
#include "mishaps_test.moc"
