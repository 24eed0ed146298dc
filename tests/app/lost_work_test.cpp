#include "tests/support/fixtures.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;

/// On the command line nothing is lost, and nothing stale passes for new.
class LostWorkTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    QString at(const QString& name) const { return scratch_->filePath(name); }
    void writeClouds(const QByteArray& header = "a,b,label", const QByteArray& first = "cat",
                     int rows = 100) const {
        QByteArray text = header + '\n';
        for (int row = 0; row < rows; ++row) {
            text += QByteArray::fromStdString(cat(3 * (row % 2) + row / 200.0, ",", row % 7, ",")) +
                    (row % 2 == 0 ? first : "dog") + '\n';
        }
        scratch_->write("d.csv", text);
    }
    QString onClouds(const std::string& model = "") const {
        return scratch_->project(cat(
            R"("data": {"source": "csv", "path": "d.csv"}, "steps": 20, "lr": 0.1, "model": {"kind": "mlp", "hidden": [4])",
            model, "}"));
    }

private slots:
    void init() {
        scratch_.emplace();
        writeClouds();
    }

    void noOutputLandsOnWhatTheProjectReads() {
        QCOMPARE(cli({"train", onClouds(), "--out", at("r")}).code, 0);
        const QString project = onClouds(R"(, "weights": "r/weights.safetensors")");
        QFile::link(at("d.csv"), at("link.csv"));
        const QByteArray data = contentsOf(at("d.csv"));
        VERIFY_CONTAINS(cli({"export", project, "--to", "csv", "-o", at("link.csv")}).err,
                        "is the project's data");
        VERIFY_CONTAINS(cli({"find", project, "--quick", "--curves", at("r/weights.safetensors")}).err,
                        "the weights that the project starts from");
        VERIFY_CONTAINS(cli({"import", project, "-o", at("d.csv")}).err, "is the project's data");
        QCOMPARE(contentsOf(at("d.csv")), data);

        scratch_->write("src/helper.py", "from lrlab import Task as x\n");
        scratch_->write("src/model.py", "from helper import x\nrows = open('../d.csv')\n");
        const QString script = scratch_->project(
            R"("steps": 5, "lr": 0.1, "model": {"kind": "python", "script": "src/model.py"})");
        for (const char* name : {"src/model.py", "src/helper.py", "d.csv"}) {
            VERIFY_CONTAINS(cli({"export", script, "--to", "pytorch", "-o", at(name)}).err,
                            "which would be lost");
        }
    }

    void theRunThatWasInTheFolderIsKept() {
        const QString project = onClouds();
        cli({"train", project, "--out", at("r"), "--stop-at", "15"});
        const QByteArray checkpoint = contentsOf(at("r/checkpoint.safetensors"));
        VERIFY_CONTAINS(cli({"train", project, "--out", at("r")}).err, "is kept in " + at("r/earlier/1"));
        QCOMPARE(contentsOf(at("r/earlier/1/checkpoint.safetensors")), checkpoint);
        // The same run over again needs no copy, and what was kept can go on.
        QCOMPARE(cli({"train", project, "--out", at("r")}).code, 0);
        QCOMPARE(QDir(at("r/earlier")).entryList(QDir::Dirs | QDir::NoDotAndDotDot), QStringList{"1"});
        cli({"train", at("r/earlier/1/project.json"), "--resume", at("r/earlier/1"), "--out", at("rest")});
        QCOMPARE(contentsOf(at("rest/metrics.csv")), contentsOf(at("r/metrics.csv")));
    }

    void resumingNoticesWhatHasChangedInTheData() {
        const QStringList resume{"train", onClouds(), "--resume", at("r")};
        cli({"train", onClouds(), "--out", at("r"), "--stop-at", "15"});
        QVERIFY(!cli(resume).json().contains("inexact"));
        writeClouds("b,a,label");
        VERIFY_CONTAINS(cli(resume).err, "the columns of d.csv are not the checkpoint's");
        writeClouds("a,b,label", "zebra");
        VERIFY_CONTAINS(cli(resume).err, "d.csv has other classes");
        writeClouds("a,b,label", "cat", 110);
        QCOMPARE(cli(resume).json()["inexact"].toString(), "d.csv has changed since step 15");
        cli(resume + QStringList{"--out", at("r"), "--stop-at", "17"});
        QCOMPARE(cli(resume).json()["inexact"].toString(), "d.csv has changed since step 15");
    }

    void aMapDoesNotOutliveItsLabelsOrItsFirstWeights() {
        const auto sweep = [this](const QString& project, const char* folder) {
            return cli({"sweep", project, "--vary", "lr=0.1", "--out", at(folder)});
        };
        scratch_->write("idx/train-images-idx3-ubyte", idx({6, 1, 1}, "abcdef"));
        scratch_->write("idx/train-labels-idx1-ubyte", idx({6}, "\1\2\1\2\1\2"));
        const QString images = scratch_->project(
            R"("data": {"source": "idx", "path": "idx/train-images-idx3-ubyte"}, "steps": 2, "lr": 0.1, "model": {"kind": "mlp"})");
        sweep(images, "m");
        VERIFY_CONTAINS(sweep(images, "m").err, "1 of 1 runs are in");
        scratch_->write("idx/train-labels-idx1-ubyte", idx({6}, "\2\2\2\1\1\1"));
        VERIFY_CONTAINS(sweep(images, "m").err, "from before train-images-idx3-ubyte changed");

        cli({"train", onClouds(), "--out", at("r")});
        const std::string pretrained = R"(, "weights": "r/weights.safetensors")";
        QCOMPARE(sweep(onClouds(pretrained), "n").code, 0);
        cli({"train", onClouds(), "--out", at("r"), "--seed", "1"});
        VERIFY_CONTAINS(sweep(onClouds(pretrained), "n").err, "the weights that it starts from changed");
    }

    void aLinkedProjectsPathsStartAtTheRealFile() {
        QDir().mkdir(at("elsewhere"));
        QFile::link(onClouds(), at("elsewhere/link.json"));
        QCOMPARE(cli({"train", at("elsewhere/link.json")}).json()["status"].toString(), "finished");
    }

    void whatAnEnginePrintsBeforeItsHelloIsLogged() {
        const Finished done = cli({"train", onClouds(), "--engine",
                                   "printf 'Loading {cuda}\\n\\n42\\nlogin> '; " + cliPath() + " serve"});
        QCOMPARE(done.code, 0);
        VERIFY_CONTAINS(done.err, "Loading {cuda}\n42\nlogin> ");
    }
};

LRLAB_SUITE(LostWorkTest)
#include "lost_work_test.moc"
