#include "tests/support/event_records.h"
#include "tests/support/own_tasks.h"
#include "tests/support/window_driver.h"
#include "ui/lab/saved_engines.h"

#include <QJsonDocument>
#include <QProcess>
#include <QSettings>

#include <csignal>

using namespace lrlab;
using namespace lrlab::test;
using State = ui::Engines::State;

namespace {

const std::string design = cat(R"("steps": 4000, "lr": 0.1, )", spiralsTask);

void addEngine(WindowDriver& app, const QString& kind, const QMap<QString, QString>& fields) {
    app.chooseFromMenuOf("device", "add " + kind);
    for (const auto& [name, text] : fields.asKeyValueRange()) {
        // Tab, since Enter would add the engine.
        app.find("engine." + name)->setFocus();
        QTest::keySequence(app.find("engine." + name), QKeySequence::SelectAll);
        QTest::keyClicks(app.find("engine." + name), text + '\t');
    }
    app.click("saveEngine");
}

State stateOf(const WindowDriver& app, const QString& name) {
    return app.lab().engines().stateOf("engine:" + name);
}

void startMap(WindowDriver& app) {
    app.showPage("map");
    app.type("map.across.count", "8");
    app.type("map.up.count", "4");
    app.click("runMap");
}

QStringList cellsOf(const WindowDriver& app) {
    QStringList cells;
    for (const MapCell& cell : app.lab().searches().map()->cells()) {
        cells << exact(cell.score()).c_str();
    }
    return cells;
}

QStringList cellsOnThisComputer() {
    const Scratch scratch;
    WindowDriver app(scratch.project(design));
    startMap(app);
    return QTest::qWaitFor([&] { return app.lab().searches().map()->allSettled(); }, 60000) ? cellsOf(app)
                                                                                            : QStringList();
}

} // namespace

class EnginesTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void cleanup() { QSettings().clear(); }

    void anEngineWaitsTrainsAndIsRemembered() {
        const QString gate = scratch_.filePath("gate");
        const QString queue = scratch_.script(
            "queue",
            QString("until [ -e %1 ]; do sleep 0.05; done; exec %2 serve").arg(gate, cliPath()).toUtf8());
        WindowDriver app(scratch_.project(shortRun));
        app.chooseFromMenuOf("device", "add command");
        app.click("saveEngine");
        QCOMPARE(app.text("engineError"), "Command is missing.");
        app.click("cancelEngine");
        addEngine(app, "command", {{"name", "R&D"}, {"command", queue}});
        QCOMPARE(app.text("device"), "R&&D, waiting");
        const qint64 waiting = app.lab().engines().processId("engine:R&D");
        app.click("train");
        QCOMPARE(app.text("status"), "Waiting for “R&D” to start…");
        app.click("stop");
        EVENTUALLY(!app.lab().work().active());
        app.click("train");
        scratch_.write("gate", "");
        EVENTUALLY(app.newestRun().status == RunStatus::Finished);
        QCOMPARE(app.lab().runs().front().deviceName, "CPU (R&D)");
        QCOMPARE(app.lab().engines().processId("engine:R&D"), waiting);

        WindowDriver later(scratch_.project(shortRun));
        QCOMPARE(later.lab().engines().chosen(), "auto");
        later.chooseFromMenuOf("device", "train on engine:R&D");
        later.chooseFromMenuOf("device", "edit engine:R&D");
        later.click("removeEngine");
        QVERIFY(ui::savedEngines().empty());
        QCOMPARE(later.lab().engines().chosen(), "auto");
    }

    void aMapSpreadsAndALostEnginesRunsGoToAnother() {
        const QString project = scratch_.project(design);
        const QStringList expected = cellsOnThisComputer();
        WindowDriver app(project);
        addEngine(app, "command", {{"name", "box"}, {"command", "exec " + cliPath() + " serve --threads 1"}});
        app.chooseFromMenuOf("device", "share with cpu");
        EVENTUALLY(app.lab().work().hello() && app.lab().engines().waitingCount() == 0 &&
                   !app.lab().work().active());
        const auto box = static_cast<pid_t>(app.lab().engines().processId("engine:box"));
        // Held still, it is sure to have a run when it dies.
        QVERIFY(box > 0 && kill(box, SIGSTOP) == 0);
        startMap(app);
        EVENTUALLY(app.lab().searches().map()->settledCount() > 3 &&
                   app.text("status").startsWith("Mapping on"));
        kill(box, SIGKILL);
        EVENTUALLY(app.lab().searches().map()->allSettled());
        QCOMPARE(cellsOf(app), expected);
        VERIFY_CONTAINS(app.text("banner"), "“box” was killed");
        QCOMPARE(app.text("device"), "box, lost + 1");
        app.chooseFromMenuOf("device", "train on engine:box");
        EVENTUALLY(stateOf(app, "box") == State::Ready);
    }

    void realSshAndSlurm() {
        if (qEnvironmentVariableIsEmpty("LRLAB_TEST_REMOTE")) {
            QSKIP("./run test --remote installs and starts the servers");
        }
        const Scratch servers;
        QProcess cluster;
        cluster.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        cluster.start("python3", {"-B", "tests/support/loopback_cluster.py", servers.path()});
        const auto shutDown = qScopeGuard([&] {
            cluster.closeWriteChannel();
            cluster.waitForFinished();
        });
        QVERIFY(cluster.waitForReadyRead(200'000));
        const QJsonObject ready = QJsonDocument::fromJson(cluster.readLine()).object();
        qputenv("SLURM_CONF", ready["slurm_conf"].toString().toUtf8());
        const auto jobs = [] { return runProgram("squeue", {"--noheader", "--format=%t"}).out.simplified(); };

        const QString project = scratch_.project(design);
        const QStringList expected = cellsOnThisComputer();
        WindowDriver app(project);
        // Each job takes the whole node, so the second waits for the first.
        addEngine(app, "slurm",
                  {{"name", "cluster"}, {"jobs", "2"}, {"gpus", "0"}, {"cpus", "2"}, {"program", cliPath()}});
        EVENTUALLY(stateOf(app, "cluster") == State::Ready && jobs().contains("PD"));
        VERIFY_CONTAINS(app.text("device"), "1 waiting");
        const QString python =
            scratch_.script("python", QString("PYTHONPATH=%1 exec %2 \"$@\"")
                                          .arg(QFileInfo("resources/python").absoluteFilePath(), pythonPath())
                                          .toUtf8());
        addEngine(app, "ssh",
                  {{"name", "box"},
                   {"host", "127.0.0.1"},
                   {"port", QString::number(ready["port"].toInt())},
                   {"options", ready["options"].toString()},
                   {"program", cliPath()},
                   {"python", python}});
        EVENTUALLY(jobs().isEmpty());
        const QString log = scratch_.write("log.csv", "step,loss\n0,3\n");
        app.openLog(log, "box");
        EVENTUALLY(app.text("logState").contains("log.csv · step 1 "));
        appendTo(log.toStdString(), "1,2\n");
        EVENTUALLY(app.text("logState").contains("log.csv · step 2 "));
        app.chooseFromMenuOf("device", "share with engine:cluster");
        EVENTUALLY(stateOf(app, "box") == State::Ready && stateOf(app, "cluster") == State::Ready);

        startMap(app);
        EVENTUALLY(app.lab().engines().pool().busyCount() == 2);
        app.click("pause");
        runProgram("scancel", {"--partition=tests", "--state=RUNNING"});
        EVENTUALLY(app.text("banner").contains("its unfinished runs go to the others"));
        app.click("pause");
        EVENTUALLY(app.lab().searches().map()->allSettled());
        QCOMPARE(cellsOf(app), expected);
        EVENTUALLY(stateOf(app, "cluster") == State::Ready);
        app.chooseFromMenuOf("device", "share with engine:cluster");
        EVENTUALLY(jobs().isEmpty());

        app.drop("mapPlot", scratch_.write("model.py", modelScript()));
        app.click("runScript");
        EVENTUALLY(isScript(app.plan().project.model));
        app.type("length", "40 steps");
        app.click("train");
        EVENTUALLY(app.newestRun().status == RunStatus::Finished);
        VERIFY_CONTAINS(app.lab().runs().front().deviceName.c_str(), "(box)");
    }
};

LRLAB_WINDOW_SUITE(EnginesTest)
#include "engines_test.moc"
