#include "core/project/project_file.h"
#include "tests/support/own_tasks.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string schedule = R"("epochs": 3, "lr": {"kind": "one_cycle", "peak": 0.3}, )";
const std::string tableTask =
    R"("data": {"source": "csv", "path": "plants.csv", "batch_size": 16}, "model": {"kind": "mlp"})";

Finished withPython(QStringList arguments) {
    return cli(arguments << "--allow-python" << "--python" << pythonPath());
}

} // namespace

class OwnTaskTest : public QObject {
    Q_OBJECT
private slots:
    void noScriptRunsUnlessItIsAllowed() {
        const Scratch scratch;
        scratch.write("model.py", modelScript());
        const QString project = scratch.project(schedule + scriptModel);
        for (const QStringList& command : {QStringList{"train", project},
                                           {"find", project},
                                           {"sweep", project, "--vary", "lr=0.1,1"},
                                           {"train", project, "--engine", "touch " + scratch.filePath("ran")},
                                           {"schedule", project},
                                           {"export", project, "--to", "pytorch"}}) {
            const Finished refused = cli(command);
            QCOMPARE(refused.code, 2);
            VERIFY_CONTAINS(refused.err, "--allow-python");
        }
        QVERIFY(!QFile::exists(scratch.filePath("ran")));
    }

    void aScriptTrainsResumesAndExports() {
        const Scratch scratch;
        scratch.write("model.py", modelScript());
        const QString project = scratch.project(schedule + scriptModel);
        const QString out = scratch.filePath("run");
        const Finished whole = withPython({"train", project});
        QCOMPARE(whole.json()["steps"], 48);
        QVERIFY(whole.json()["val_accuracy"].toDouble() > 0.9);
        VERIFY_CONTAINS(whole.err, "building the model");
        VERIFY_CONTAINS(whole.err, "2 parameters with requires_grad off");
        QCOMPARE(withPython({"train", project, "--stop-at", "20", "--out", out}).code, 0);
        QCOMPARE(withPython({"train", project, "--resume", out}).json()["val_loss"],
                 whole.json()["val_loss"]);

        // The run's project says what the script holds, so this runs nothing.
        QVERIFY(QFile::remove(scratch.filePath("ran")));
        QCOMPARE(csvRows(cli({"schedule", out + "/project.json"}).out).size(), 48);
        QVERIFY(!QFile::exists(scratch.filePath("ran")));
        QCOMPARE(csvRows(withPython({"schedule", project}).out).size(), 48);
    }

    void aChangeToAFileThatTheScriptReadsIsNoticed() {
        const Scratch scratch;
        // The note is there only the second time, as a cache is.
        scratch.write("model.py",
                      modelScript("import glob; [open(name).read() for name in glob.glob('*.txt')]"));
        scratch.write("labels.txt", "0 1");
        const QString project = scratch.project(schedule + scriptModel);
        const QString out = scratch.filePath("run");
        QCOMPARE(withPython({"train", project, "--stop-at", "20", "--out", out}).code, 0);
        scratch.write("note.txt", "");
        QVERIFY(!withPython({"train", project, "--resume", out}).err.contains("has changed"));
        scratch.write("labels.txt", "1 0");
        VERIFY_CONTAINS(withPython({"train", project, "--resume", out}).err, "has changed since step 20");
    }

    void anExceptionShowsItsTraceback() {
        const Scratch scratch;
        scratch.write("model.py", modelScript("raise ValueError('no such split')"));
        const Finished failed = withPython({"train", scratch.project(schedule + scriptModel)});
        QVERIFY(failed.code != 0 && failed.out.isEmpty());
        VERIFY_CONTAINS(failed.err, "line 11, in task");
        VERIFY_CONTAINS(failed.err, "ValueError: no such split");
    }

    void dataPathsAreTheEngines() {
        const Scratch scratch;
        scratch.write("there.csv", plantTable());
        const QString project = scratch.project(schedule + tableTask);
        QCOMPARE(cli({"train", project}).code, 2);
        // An engine for which that path is another file.
        const QString engine =
            scratch.script("engine", ("sed -u s/plants.csv/there.csv/g | " + cliPath() + " serve").toUtf8());
        const Finished trained =
            cli({"train", project, "--engine", engine, "--out", scratch.filePath("run")});
        QCOMPARE(trained.json()["steps"], 30);
        QCOMPARE(csvRows(cli({"schedule", scratch.filePath("run/project.json")}).out).size(), 30);
        // Where the file is at hand, it has the last word.
        scratch.write("plants.csv", plantTable(400));
        QCOMPARE(csvRows(cli({"schedule", scratch.filePath("run/project.json")}).out).size(), 60);
    }

    void aSweepSpreadsOverEnginesAndOutlivesOne() {
        const Scratch scratch;
        const QStringList sweep{
            "sweep",     scratch.project(cat(R"("steps": 400, "lr": 0.1, )", spiralsTask)),
            "--vary",    "seed=0:11:12",
            "--threads", "1"};
        const QString serve = cliPath() + " serve";
        // It dies on being given its first run.
        const QString frail = scratch.script(
            "frail",
            "echo '{\"type\": \"hello\", \"protocol\": 1, \"device\": \"cpu\"}'; read request; exit 7");
        const Finished spread =
            cli(sweep + QStringList{"--engine", frail, "--engine", serve, "--engine", serve});
        QCOMPARE(spread.code, 0);
        VERIFY_CONTAINS(spread.err, "engine 1 is lost");
        QCOMPARE(column(csvRows(spread.out), "val_loss"), column(csvRows(cli(sweep).out), "val_loss"));
        QCOMPARE(cli(sweep + QStringList{"--engine", frail, "--engine", frail}).code, 1);
    }

    void aDescriptionIsKeptAndChecked() {
        const std::string described =
            R"(, "described": {"training_rows": 64, "validation_rows": 0, "batches": 4,
            "seconds_per_batch": 0.5, "parameters": [{"name": "w", "shape": [2, 3]}], "fixed": [{"name": "b", "shape": []}]})";
        const PlanPtr plan = planOf(schedule + scriptModel + described);
        QCOMPARE(plan->timeline.steps, 12);
        QVERIFY(parseProject(projectText(plan->project)).project == plan->project);
        for (const auto& [from, to] :
             {std::pair("64", "-1"), std::pair("[2, 3]", "7"), std::pair("\"b\"", "\"w\"")}) {
            VERIFY_CONTAINS(refusalOf([&, from = from, to = to] {
                                planOf(schedule + scriptModel + replaceAll(described, from, to));
                            }),
                            "described");
        }
        QVERIFY(!planOf(schedule + spiralsTask + described)->project.described);
    }
};

LRLAB_SUITE(OwnTaskTest)
#include "own_task_test.moc"
