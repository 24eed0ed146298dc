#include "tests/support/window_driver.h"

#include <QJsonArray>
#include <QProcess>
#include <QRegularExpression>

using namespace lrlab;
using namespace lrlab::test;

class FollowedTrainerTest : public QObject {
    Q_OBJECT

private slots:
    void aRunIsFollowedCooledDownAndResumed() {
        const Scratch scratch;
        const QString output = scratch.filePath("output");
        const QString python = ".deps/targets/bin/python";
        const QStringList script{"-B", "tests/support/followed_trainer.py", output};
        QProcess trainer;
        trainer.setProcessChannelMode(QProcess::ForwardedChannels);
        trainer.start(python, script);
        QVERIFY(QTest::qWaitFor([&] { return QFile::exists(output + "/checkpoint-25/trainer_state.json"); },
                                300'000));

        // The design's decay is not the run's, and must not reach it.
        WindowDriver app(scratch.project(
            R"("steps": 400, "optimizer": {"kind": "adamw"}, "lr": {"kind": "cosine", "peak": 0.01, "warmup": 20})"));
        app.drop("trainPlot", output);
        EVENTUALLY(app.window().document().lockedSteps() == 30);
        trainer.write("\n");
        EVENTUALLY(app.text("logState").contains("step 70 of 400"));
        const Numbers before = valuesOf(app.plan());
        app.click("coolDown");
        QCOMPARE(app.plan().timeline.steps, 87);
        trainer.closeWriteChannel();
        QVERIFY(trainer.waitForFinished(60'000));

        app.click("acceptOffer");
        const QString checkpoint =
            QRegularExpression("resume_from_checkpoint=.([^\"]+)").match(app.text("resuming")).captured(1);
        QCOMPARE(checkpoint, output + "/checkpoint-50");
        app.answerFileDialog(scratch.filePath("schedule.py"));
        app.click("saveExport");
        EVENTUALLY(app.text("outcome").startsWith("Saved"));
        app.click("closeExport");
        trainer.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        trainer.start(python, script + QStringList{checkpoint});
        QVERIFY(QTest::qWaitFor([&] { return trainer.state() == QProcess::NotRunning; }, 300'000));
        const QJsonObject settings =
            Finished{.out = trainer.readAllStandardOutput().trimmed().split('\n').last()}.json();
        QCOMPARE(settings["decays"].toArray(), (QJsonArray{0.07, 0}));
        QCOMPARE(settings["clip"], 0.5);

        EVENTUALLY(app.text("logState").contains("step 87 of 87"));
        QCOMPARE(app.lab().runs().size(), 1U);
        const Numbers& logged = app.newestRun().series(metric::loggedRate).values();
        QCOMPARE(difference(logged, valuesOf(app.plan()), 1e-6), "");
        QCOMPARE(difference({logged[70], logged[86]}, {before[70], before[70] / 17}, 1e-6), "");
        VERIFY_CONTAINS(app.text("logVerdict"), "is the design's throughout");
    }
};

LRLAB_WINDOW_SUITE(FollowedTrainerTest)
#include "followed_trainer_test.moc"
