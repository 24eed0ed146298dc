#include "core/project/edits.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QDir>

#include <sys/mount.h>
#include <unistd.h>

using namespace lrlab;
using namespace lrlab::test;

/// On a real, small file system, which only this process and its children see.
class FullDiskTest : public QObject {
    Q_OBJECT

    Scratch disk_;

    bool mountDisk(unsigned long flags) const {
        return mount("tmpfs", qPrintable(disk_.path()), "tmpfs", flags, "size=512k") == 0;
    }

    void spoil(bool byFilling) const {
        if (byFilling) {
            QFile filler(disk_.filePath("filler"));
            QVERIFY(filler.open(QFile::WriteOnly) && filler.write(QByteArray(1 << 20, 'x')) < 1 << 20);
        } else {
            QVERIFY(mountDisk(MS_REMOUNT | MS_RDONLY));
        }
    }

    void mend() const {
        QVERIFY(mountDisk(MS_REMOUNT));
        QFile::remove(disk_.filePath("filler"));
    }

    static void addFaults() {
        QTest::addColumn<bool>("full");
        QTest::addColumn<QString>("cause");
        QTest::newRow("full") << true << "No space left on device";
        QTest::newRow("read-only") << false << "Read-only file system";
    }

private slots:
    void init() {
        if (!qEnvironmentVariableIsSet("LRLAB_OWN_MOUNTS") || !mountDisk(0)) {
            QSKIP("this system lets no user mount a file system of their own");
        }
    }
    void cleanup() { umount2(qPrintable(disk_.path()), MNT_DETACH); }

    void theOldFileStaysAndSaveTriesAgain_data() { addFaults(); }
    void theOldFileStaysAndSaveTriesAgain() {
        QFETCH(bool, full);
        QFETCH(QString, cause);
        const QString project = disk_.project(shortRun);
        const QByteArray before = contentsOf(project);
        WindowDriver app(project);
        spoil(full);
        app.type("lr.peak", "0.25");
        app.press(QKeySequence::Save);
        VERIFY_CONTAINS(app.text("banner"), cause);
        QCOMPARE(contentsOf(project), before);
        QVERIFY(app.window().isWindowModified());
        QCOMPARE(QDir(disk_.path()).entryList({"project*"}, QDir::Files), QStringList{"project.json"});

        app.click("train");
        EVENTUALLY(app.text("banner").contains("The runs were not stored"));
        VERIFY_CONTAINS(app.text("banner"), cause);
        mend();
        app.press(QKeySequence::Save);
        QCOMPARE(app.text("banner"), "");
        const WindowDriver again(project);
        QCOMPARE(designPeak(again.plan()), 0.25);
        QCOMPARE(again.lab().runs()[0].result->loss(), app.newestRun().loss());
    }

    void aCheckpointThatCannotBeReplacedStillResumes_data() { addFaults(); }
    void aCheckpointThatCannotBeReplacedStillResumes() {
        QFETCH(bool, full);
        QFETCH(QString, cause);
        const QStringList train{"train", disk_.project(shortRun), "--out", disk_.filePath("run")};
        const QStringList resume = train + QStringList{"--resume", disk_.filePath("run")};
        QCOMPARE(cli(train + QStringList{"--stop-at", "20"}).code, 0);
        spoil(full);
        const Finished refused = cli(resume);
        QCOMPARE(refused.code, full ? 1 : 2);
        VERIFY_CONTAINS(refused.err, cause);
        mend();
        QCOMPARE(cli(resume).json()["loss"], cli(train.first(2)).json()["loss"].toDouble());
    }
};

static int runWithOwnMounts(int argc, char** argv) {
    {
        const QCoreApplication brief(argc, argv);
        if (!qEnvironmentVariableIsSet("LRLAB_OWN_MOUNTS") &&
            runProgram("unshare", {"-rm", "true"}).code == 0) {
            qputenv("LRLAB_OWN_MOUNTS", "1");
            std::string program = "unshare";
            std::string flags = "-rm";
            std::string suite = "full_disk_test";
            std::vector<char*> words{program.data(), flags.data(), argv[0], suite.data()};
            words.insert(words.end(), argv + 1, argv + argc + 1);
            // This process ends with no chance to tidy up.
            QDir(qgetenv("LRLAB_TEST_HOME")).rmdir(qgetenv("LRLAB_TEST_HOME"));
            qunsetenv("LRLAB_TEST_HOME");
            execvp(words.front(), words.data());
            return 1;
        }
    }
    const QApplication app(argc, argv);
    FullDiskTest test;
    return QTest::qExec(&test, argc, argv);
}

LRLAB_SUITE_WITH_MAIN(FullDiskTest, runWithOwnMounts)
#include "full_disk_test.moc"
