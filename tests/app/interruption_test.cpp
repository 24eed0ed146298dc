#include "core/store/run_folder.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QProcess>
#include <QRandomGenerator>

#include <csignal>

using namespace lrlab;
using namespace lrlab::test;

/// `train --out` that is interrupted, killed or pointed at the wrong folder.
class InterruptionTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    QStringList train_;

    QStringList into(const QString& folder) const {
        return train_ + QStringList{"--out", scratch_.filePath(folder)};
    }
    Step checkpointIn(const QString& folder) const {
        return QFile::exists(scratch_.filePath(folder + "/checkpoint.safetensors"))
                   ? readSavedRun(scratch_.filePath(folder).toStdString()).header.step
                   : 0;
    }

    /// Takes the run a little further, and holds it against one that was never broken.
    void verifyResumes(const QString& folder) const {
        const QStringList end{"--stop-at", QString::number(checkpointIn(folder) + 50)};
        QCOMPARE(cli(into(folder) + end + QStringList{"--resume", scratch_.filePath(folder)}).code, 0);
        QCOMPARE(cli(into("whole") + end).code, 0);
        for (const QString file : {"/metrics.csv", "/weights.safetensors", "/checkpoint.safetensors"}) {
            QVERIFY2(contentsOf(scratch_.filePath(folder + file)) ==
                         contentsOf(scratch_.filePath("whole" + file)),
                     qPrintable(file));
        }
    }

private slots:
    void initTestCase() {
        const QString project = scratch_.project(
            cat(spiralsTask,
                R"(, "steps": 10000000, "validate_every": 500, "optimizer": {"kind": "adam"}, "lr": 0.01)"));
        train_ = {"train", project, "--device", "cpu", "--threads", "1", "--checkpoint-every", "0.01"};
    }

    void aSignalLeavesACheckpointOfTheLastStep() {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            const QString folder = QString("signal-%1").arg(signal);
            QProcess process;
            process.setChildProcessModifier([] { std::signal(SIGHUP, SIG_DFL); });
            process.start(cliPath(), into(folder));
            EVENTUALLY(checkpointIn(folder) > 0);
            ::kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished());
            const Finished done{process.exitCode(), process.readAllStandardOutput()};
            QCOMPARE(done.json()["status"].toString(), "stopped");
            QCOMPARE(checkpointIn(folder), done.json()["steps"].toInteger());
            verifyResumes(folder);
        }
    }

    void theCheckpointIsWrittenWhenNobodyReadsTheOutput() {
        runProgram("sh", QStringList{"-c", R"("$@" | true)", "sh", cliPath(), "train", train_[1], "--stop-at",
                                     "20", "--out", scratch_.filePath("unread")});
        QCOMPARE(checkpointIn("unread"), 20);
    }

    void aRunThatIsKilledAgainAndAgainChangesNoBit() {
        QRandomGenerator random(4);
        for (int kill = 0; kill < 10; ++kill) {
            const Step before = checkpointIn("killed");
            QProcess process;
            process.start(
                cliPath(),
                into("killed") +
                    (before > 0 ? QStringList{"--resume", scratch_.filePath("killed")} : QStringList()) +
                    (kill % 2 == 0 ? QStringList{"--engine", cliPath() + " serve"} : QStringList()));
            EVENTUALLY(checkpointIn("killed") > before);
            QTest::qWait(random.bounded(150));
            process.kill();
            QVERIFY(process.waitForFinished());
        }
        verifyResumes("killed");
    }

    void aLostEngineLeavesTheLastCheckpoint() {
        QProcess process;
        const QString engine =
            scratch_.script("engine", "echo $$ >\"$0.pid\"; exec " + cliPath().toUtf8() + " serve");
        process.start(cliPath(), into("lost") + QStringList{"--engine", engine});
        EVENTUALLY(checkpointIn("lost") > 0);
        const int pid = contentsOf(engine + ".pid").trimmed().toInt();
        QVERIFY(pid > 0 && ::kill(pid, SIGKILL) == 0);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "are still those of step");
        verifyResumes("lost");
    }

    void aFolderThatIsInUseOrIsTheWindowsIsRefused() {
        QProcess first;
        first.start(cliPath(), into("busy"));
        EVENTUALLY(checkpointIn("busy") > 0);
        const Finished second = cli(into("busy"));
        first.kill();
        QVERIFY(first.waitForFinished());
        QCOMPARE(second.code, 2);
        VERIFY_CONTAINS(second.err, "another lrlab is using");

        scratch_.write("busy/run.json", "{}");
        VERIFY_CONTAINS(cli(into("busy")).err, "holds a run that the window keeps");
    }
};

LRLAB_SUITE(InterruptionTest)
#include "interruption_test.moc"
