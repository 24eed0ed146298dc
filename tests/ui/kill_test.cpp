#include "core/project/edits.h"
#include "core/project/project_file.h"
#include "tests/support/window_driver.h"

#include <QAction>
#include <QApplication>
#include <QDirIterator>
#include <QMessageBox>
#include <QProcess>
#include <QRandomGenerator>

#include <csignal>
#include <iostream>

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// Of the window, and as many again of the engine.
int killCount() {
    const int usual = isThorough() ? 100 : 12;
    return qEnvironmentVariableIsSet("LRLAB_KILLS") ? qEnvironmentVariableIntValue("LRLAB_KILLS") : usual;
}

// Each edit raises the peak, which so tells how late a state is.
constexpr double peakOfAnEdit = 1e-5;
int editOf(const Plan& plan) { return qRound(designPeak(plan) / peakOfAnEdit); }

void say(const char* word, int edit) { std::cout << word << ' ' << edit << '\n' << std::flush; }

/// Edits, trains and saves until it is killed. It says what it `found`, what it is about to `edit`, and what
/// is `safe` by the window's own account.
[[noreturn]] void beVictim(const QString& project, const QString& engine, int edit) {
    WindowDriver app(project, {engine});
    const int opened = editOf(app.plan());
    if (app.text("acceptOffer") == "Bring it back") {
        app.click("acceptOffer");
    }
    say("found", std::max(opened, editOf(app.plan())));
    QObject::connect(&app.window().recovery(), &ui::Recovery::written,
                     [&] { say("safe", editOf(app.plan())); });
    // Its end, should the test die first, is the first word that nobody reads.
    std::signal(SIGPIPE, SIG_DFL);
    for (QRandomGenerator random(edit);;) {
        say("edit", ++edit);
        app.type("lr.peak", QString::number(edit * peakOfAnEdit));
        if (random.bounded(2) == 0) {
            app.press(Qt::CTRL | Qt::Key_R);
        }
        if (random.bounded(5) == 0) {
            if (app.window().document().fileHasChanged()) {
                app.answerQuestion(QMessageBox::Ignore);
            }
            app.press(QKeySequence::Save);
            say("safe", edit);
        }
    }
}

int processesWith(const QByteArray& variable) {
    const QStringList all = QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs);
    return static_cast<int>(std::ranges::count_if(all, [&](const QString& process) {
        return contentsOf("/proc/" + process + "/environ").contains(variable);
    }));
}

} // namespace

class KillTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    QRandomGenerator random_{9};

private slots:
    void aKilledWindowLosesNothingAndLeavesNoProcess() {
        const QString project = scratch_.project(
            cat(R"("steps": 200, "lr": {"kind": "one_cycle", "peak": 0.001}, )", spiralsTask));
        // With a child that reads no input, as a queue's or a script's may.
        const QString engine = scratch_.script("engine", "sleep 600 & " + cliPath().toUtf8() + " serve");
        const QByteArray mark = "LRLAB_VICTIM=" + scratch_.path().toUtf8();
        QMap<QByteArray, int> last{{"safe", 100}, {"edit", 100}};
        int recovered = 0;
        int runsRead = 0;
        for (int kill = 0; kill < killCount(); ++kill) {
            const int saved = editOf(*makePlan(readProject(project.toStdString()).project));
            QProcess victim;
            victim.setProcessChannelMode(QProcess::ForwardedErrorChannel);
            victim.start("env", {mark, QCoreApplication::applicationFilePath(), "kill_test", "--victim",
                                 project, engine, QString::number(last["edit"])});
            if (kill % 10 == 9) {
                QTest::qWait(random_.bounded(500));
            } else {
                QVERIFY(victim.waitForReadyRead(60000));
                QTest::qWait(random_.bounded(1200));
                QVERIFY(processesWith(mark) >= 3);
            }
            QCOMPARE(victim.state(), QProcess::Running);
            victim.kill();
            QVERIFY(victim.waitForFinished());
            EVENTUALLY(processesWith(mark) == 0);

            while (victim.canReadLine()) {
                const QByteArrayList words = victim.readLine().trimmed().split(' ');
                const int edit = words.last().toInt();
                if (words.first() == "found") {
                    QVERIFY2(edit >= last["safe"] && edit <= last["edit"],
                             cat("found ", edit, " after ", last["safe"], " was safe").c_str());
                    recovered += edit > saved ? 1 : 0;
                }
                last[words.first()] = edit;
            }
            const std::filesystem::path store = scratch_.filePath("project-runs").toStdString();
            for (const auto& [number, folder] : runFoldersIn(store)) {
                QVERIFY(readKeptRun(folder, store.parent_path()).result->steps() > 0);
                ++runsRead;
            }
            if (kill % 10 == 0) {
                std::filesystem::remove_all(store);
            }
        }
        qInfo("%d kills; unsaved edits came back %d times; %d stored runs were read", killCount(), recovered,
              runsRead);
        QVERIFY(recovered > 0);
    }

    void aKilledEngineCostsOnlyTheWorkInProgress() {
        WindowDriver app(scratch_.project(cat(R"("steps": 3000, "lr": 0.1, )", spiralsTask)));
        const Project design = app.plan().project;
        for (int kill = 0; kill < killCount(); ++kill) {
            if (const int work = random_.bounded(4); work == 0) {
                app.showPage("map");
                app.type("map.across.count", QString::number(20 + kill % 2));
                app.click("runMap");
            } else {
                app.press(Qt::CTRL | (work == 1 ? Qt::Key_F : Qt::Key_R));
            }
            if (kill % 3 != 0) {
                EVENTUALLY(app.lab().work().hello().has_value());
            }
            QTest::qWait(random_.bounded(200));
            const auto engine = static_cast<pid_t>(app.lab().engines().processId("auto"));
            const std::size_t runs = app.lab().runs().size();
            QVERIFY(engine > 0 && ::kill(engine, SIGKILL) == 0);
            EVENTUALLY(!app.lab().engines().running() && !app.lab().work().active());
            VERIFY_CONTAINS(app.text("banner"), "was killed (signal 9)");
            QVERIFY(app.plan().project == design && app.lab().runs().size() >= runs);
        }
        app.press(Qt::CTRL | Qt::Key_R);
        EVENTUALLY(app.newestRun().status == RunStatus::Finished);
    }
};

static int runKillTest(int argc, char** argv) {
    const QApplication app(argc, argv);
    if (const QStringList words = QApplication::arguments(); words.value(1) == "--victim") {
        beVictim(words.at(2), words.at(3), words.at(4).toInt());
    }
    KillTest test;
    return QTest::qExec(&test, argc, argv);
}

LRLAB_SUITE_WITH_MAIN(KillTest, runKillTest)
#include "kill_test.moc"
