#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string shortRun = cat(R"("steps": 40, "lr": 0.1, )", spiralsTask);
const std::string endlessRun = cat(R"("steps": 10000000, "lr": 0.1, )", spiralsTask);

QString shellWord(const QString& text) { return "'" + QString(text).replace("'", R"('\'')") + "'"; }

} // namespace

class CliTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void helpAndVersion() {
        for (const char* command :
             {"schedule", "train", "find", "suggest", "sweep", "tune", "export", "serve"}) {
            VERIFY_CONTAINS(cli({"--help"}).out, command);
            QCOMPARE(cli({command, "--help"}).code, 0);
        }
        QVERIFY(cli({"--version"}).out.startsWith("lrlab-cli 0."));
    }

    void badArgumentsExitWithTwo() {
        const QString file = scratch_.project(shortRun);
        const QList<std::pair<QStringList, QString>> cases{
            {{}, "Usage"},
            {{"trian", file}, R"(did you mean "train")"},
            {{"train"}, "PROJECT"},
            {{"train", "absent.json"}, "absent.json: cannot be read"},
            {{"train", scratch_.path()}, "got a folder"},
            {{"train", file, "--device", "gpu"}, "expected auto, cpu, cuda or cuda:N"},
            {{"train", file, "--device", "cuda:99"}, "cuda:99"},
            {{"train", file, "--seed", "x"}, "--seed: expected a whole number"},
            {{"train", file, "--device", "a;b", "--engine", "true"}, "expected auto, cpu"},
            {{"train", file, "--threads", "0"}, "--threads"},
            {{"train", file, "--out", scratch_.path()}, "which would be lost"},
            {{"train", file, "--out", QFileInfo(scratch_.write("other/metrics.csv", "mine")).path()},
             "metrics.csv would be lost"},
            {{"find", file, "--start", "2"}, "--end: expected a number above 2"},
            {{"export", file, "--to", "pytroch"}, R"(did you mean "pytorch")"},
            {{"export", file, "--to", "csv", "-o", file}, "the project itself"}};
        for (const auto& [arguments, message] : cases) {
            const Finished done = cli(arguments);
            VERIFY_CONTAINS(done.err, message);
            QCOMPARE(done.code, 2);
        }
        QCOMPARE(contentsOf(file).toStdString(), projectOf(shortRun));
    }

    void aFullDiskIsAFailure() {
        const Finished done = runProgram(
            "sh", {"-c", R"("$0" schedule "$1" >/dev/full)", cliPath(), scratch_.project(shortRun)});
        QCOMPARE(done.code, 1);
        VERIFY_CONTAINS(done.err, "No space left");
    }

    void aRunFolderReproducesItsRun() {
        const QString out = scratch_.filePath("seeded");
        const QJsonObject first =
            cli({"train", scratch_.project(shortRun), "--seed", "5", "--out", out, "--device", "cpu"}).json();
        QCOMPARE(first["status"].toString(), "finished");
        QCOMPARE(csvRows(contentsOf(out + "/metrics.csv")).last()["val_loss"].toDouble(),
                 first["val_loss"].toDouble());
        QCOMPARE(cli({"train", out + "/project.json", "--device", "cpu"}).json()["loss"], first["loss"]);
        QVERIFY(cli({"train", scratch_.project(shortRun), "--device", "cpu"}).json()["loss"] !=
                first["loss"]);
    }

    void aRunDoesNotOverwriteTheWeightsThatItStartsFrom() {
        const QString out = scratch_.filePath("trunk");
        QCOMPARE(cli({"train", scratch_.project(shortRun), "--out", out}).code, 0);
        const QString next = scratch_.project(
            replaceAll(shortRun, "[16, 8]", R"([16, 8], "weights": "trunk/weights.safetensors")"));
        VERIFY_CONTAINS(cli({"train", next, "--out", out}).err,
                        "is the weights that the project starts from");
        QCOMPARE(cli({"train", next, "--out", scratch_.filePath("branch")}).code, 0);
    }

    void doctorChecksEachDevice() {
        const Finished doctor = cli({"doctor"});
        QVERIFY2(doctor.code == 0, qPrintable(doctor.out + doctor.err));
        for (const char* part :
             {"LibTorch 2.", "\ncpu: ", "an MLP: ok", "together: ok", "a CNN: ok", "\ncuda:"}) {
            VERIFY_CONTAINS(doctor.out, part);
        }
    }

    void divergingIsAResult() {
        const Finished done =
            cli({"train", scratch_.project(R"("model": {"kind": "surface"}, "steps": 99, "lr": 1)")});
        QCOMPARE(done.code, 0);
        QCOMPARE(done.json()["status"].toString(), "diverged");
        QVERIFY(done.json()["loss"].isNull());
        QCOMPARE(done.json()["diverged_at"].toInt() + 1, done.json()["steps"].toInt());
    }

    void findSuggestsAPeakThatTrainsWell() {
        const QString file = scratch_.project(
            R"("epochs": 1, "data": {"source": "fashion-mnist"}, "model": {"kind": "mlp"}, "optimizer": {"kind": "adamw"},
                                                 "lr": {"kind": "one_cycle", "peak": 1e-6}, "momentum": {"kind": "mirror"})");
        const QJsonObject found = cli({"find", file, "--budget", "1500"}).json();
        const double peak = found["suggestion"].toDouble();
        QVERIFY(found["range"][0].toDouble() < peak && peak < found["range"][1].toDouble());
        QCOMPARE(found["rules"].toObject().keys(), (QStringList{"minimum", "slide", "steep", "valley"}));
        QVERIFY(found["steps_used"].toInt() > 100);
        scratch_.write("project.json", contentsOf(file).replace("1e-6", QByteArray::number(peak)));
        QVERIFY(cli({"train", file}).json()["val_accuracy"].toDouble() > 0.85);
    }

    void anEngineCommandGivesTheSameRun() {
        const QString file = scratch_.project(cat(R"("steps": 12000, "lr": 0.1, )", spiralsTask));
        QCOMPARE(cli({"train", file, "--device", "cpu", "--out", scratch_.filePath("here")}).code, 0);
        QCOMPARE(cli({"train", file, "--engine", shellWord(cliPath()) + " serve", "--device", "cpu", "--out",
                      scratch_.filePath("there")})
                     .code,
                 0);
        for (const QString name : {"/metrics.csv", "/weights.safetensors"}) {
            QVERIFY(contentsOf(scratch_.filePath("here") + name).size() > 500);
            QVERIFY(contentsOf(scratch_.filePath("here") + name) ==
                    contentsOf(scratch_.filePath("there") + name));
        }
    }

    void anEngineStartsWhenOurOwnInputIsClosed() {
        const Finished done = runProgram("sh", {"-c", "exec \"$0\" train \"$1\" --engine \"'$0' serve\" <&-",
                                                cliPath(), scratch_.project(shortRun)});
        QCOMPARE(done.json()["status"], "finished");
    }

    void aBrokenEngineIsExplained() {
        for (const auto& [command, message] :
             {std::pair("exit 7", "exited with status 7"), std::pair("echo Welcome", "Welcome")}) {
            const Finished done = cli({"train", scratch_.project(shortRun), "--engine", command});
            VERIFY_CONTAINS(done.err, message);
            QCOMPARE(done.code, 1);
        }
    }

    void serveAnswersNonsenseAndExitsWithItsInput() {
        const Finished done = cli(
            {"serve", "--device", "cpu"},
            "nonsense\n"
            R"({"type": "describe", "run": 4, "task": {"model": {"kind": "mlp", "hidden": []}, "data": {"source": "spirals"}}})");
        QCOMPARE(done.code, 0);
        const QStringList lines = done.out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        VERIFY_CONTAINS(lines[0], R"("type":"hello","protocol":1)");
        VERIFY_CONTAINS(lines[1], R"("type":"failed")");
        VERIFY_CONTAINS(
            lines[2],
            R"("training_rows":3000,"validation_rows":900,"parameters":[{"name":"fc1.weight","shape":[3,2]})");
    }

    void aTerminalGetsAProgressBarAndCtrlCKeepsTheRun() {
        QCOMPARE(cli({"train", scratch_.project(shortRun), "--device", "cpu"}).err, "");
        QByteArray screen;
        QProcess terminal;
        const QString out = scratch_.filePath("stopped");
        terminal.start("python3", {"-c", "import pty, sys; pty.spawn(sys.argv[1:])", cliPath(), "train",
                                   scratch_.project(endlessRun), "--out", out});
        connect(&terminal, &QProcess::readyRead, this, [&] { screen += terminal.readAll(); });
        EVENTUALLY(screen.contains(" left"));
        VERIFY_CONTAINS(screen, "/10000000");
        terminal.write("\x03");
        QVERIFY(terminal.waitForFinished());
        VERIFY_CONTAINS(screen, R"("status":"stopped")");
        QVERIFY(!csvRows(contentsOf(out + "/metrics.csv")).isEmpty());
        QVERIFY(QFile::exists(out + "/weights.safetensors"));
    }
};

LRLAB_SUITE(CliTest)
#include "cli_test.moc"
