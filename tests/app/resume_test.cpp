#include "tests/support/fixtures.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;

/// `train --stop-at` and `--resume`, and the folders that they write.
class ResumeTest : public QObject {
    Q_OBJECT

    const std::string design_ =
        cat(spiralsTask, R"(, "steps": 70, "optimizer": {"kind": "adamw"}, "momentum": {"kind": "mirror"}, )"
                         R"("validate_every": 20, "lr": {"kind": "one_cycle", "peak": 0.02})");
    const std::string groups_ =
        R"(, "groups": [{"name": "a, \u0022b\u0022 ", "match": ["fc1.*"]}, {"name": "rest", "match": ["*"]}])";
    Scratch scratch_;

    Finished train(const std::string& members, const QString& out, const QStringList& flags = {}) const {
        return cli(QStringList{"train", scratch_.project(members), "--device", "cpu", "--threads", "1",
                               "--out", at(out)} +
                   flags);
    }
    QString at(const QString& name) const { return scratch_.filePath(name); }

    void verifySameRun(const QString& folder) const {
        for (const char* file : {"/metrics.csv", "/weights.safetensors", "/checkpoint.safetensors"}) {
            QVERIFY2(contentsOf(at(folder + file)) == contentsOf(at(QString("whole") + file)), file);
        }
    }

    /// A copy of the stopped run with one file changed.
    QString altered(const QString& file, const std::function<QByteArray(QByteArray)>& change) const {
        QDir(at("altered")).removeRecursively();
        QDir().mkpath(at("altered"));
        for (const QString name : {"metrics.csv", "checkpoint.safetensors"}) {
            const QByteArray bytes = contentsOf(at("part/" + name));
            scratch_.write("altered/" + name, name == file ? change(bytes) : bytes);
        }
        return at("altered");
    }

private slots:
    void initTestCase() {
        QCOMPARE(train(design_ + groups_, "whole", {"--seed", "3"}).json()["status"].toString(), "finished");
        const QJsonObject stopped =
            train(design_ + groups_, "part", {"--seed", "3", "--stop-at", "47"}).json();
        QCOMPARE(stopped["status"].toString(), "stopped");
        QCOMPARE(stopped["steps"].toInt(), 47);
    }

    void aResumedRunWritesTheSameFilesThroughAnyEngine() {
        const Finished rest =
            train(design_ + groups_, "rest", {"--resume", at("part"), "--engine", cliPath() + " serve"});
        VERIFY_CONTAINS(rest.err, "seed: going on with the checkpoint's, 3");
        verifySameRun("rest");
    }

    void aRunGoesOnInItsOwnFolder() {
        train(design_ + groups_, "own", {"--seed", "3", "--stop-at", "0"});
        for (const char* stop : {"20", "1000"}) {
            const Finished done = cli({"train", at("own/project.json"), "--threads", "1", "--device", "cpu",
                                       "--resume", at("own"), "--out", at("own"), "--stop-at", stop});
            QCOMPARE(done.err, "");
        }
        verifySameRun("own");
    }

    void aForkThatDivergesLeavesTheCheckpointThatItCameFrom() {
        train(design_, "risky", {"--stop-at", "10"});
        const std::string wild = cat(spiralsTask, R"(, "steps": 70, "lr": 1e30)");
        const QByteArray weights = contentsOf(at("risky/weights.safetensors"));
        VERIFY_CONTAINS(train(wild, "risky", {"--resume", at("risky")}).err, "still those of step 10");
        QVERIFY(contentsOf(at("risky/weights.safetensors")) == weights);
        scratch_.write("risky/project.json", "// mine\n" + QByteArray::fromStdString(projectOf(design_)));
        VERIFY_CONTAINS(
            cli({"train", at("risky/project.json"), "--resume", at("risky"), "--out", at("risky")}).err,
            "which would be lost");
        QCOMPARE(train(design_, "risky", {"--resume", at("risky")}).json()["status"].toString(), "finished");
        train(wild, "risky");
        VERIFY_CONTAINS(train(design_, "other", {"--resume", at("risky")}).err, "has no checkpoint");
    }

    void anEngineWithoutCheckpointsIsNamed() {
        const QString engine =
            scratch_.script("plain", cliPath().toUtf8() + " serve | sed -u s/checkpoints/other/");
        VERIFY_CONTAINS(train(design_, "none", {"--resume", at("part"), "--engine", engine}).err,
                        "cannot resume a run");
    }

    void inheritedRowsKeepTheirGroups() {
        QCOMPARE(train(design_, "merged", {"--resume", at("part")}).code, 0);
        const auto rows =
            csvRows(contentsOf(at("merged/metrics.csv")).replace("/a, \"\"b\"\" \"", "/a").replace('"', ""));
        QCOMPARE(rows.size(), 70);
        QVERIFY(!rows[46]["lr/a"].isEmpty() && rows[46]["lr/all"].isEmpty());
        QVERIFY(rows[47]["lr/a"].isEmpty() && !rows[47]["lr/all"].isEmpty());
        QVERIFY(rows[36]["grad_norm/rest"].toDouble() > 0 && rows[48]["update_ratio/all"].toDouble() > 0);
    }

    void metricsThatASpreadsheetSavedReadTheSame() {
        const QString folder = altered("metrics.csv", [](const QByteArray& bytes) {
            const qsizetype header = bytes.indexOf('\n');
            const QByteArray rows = bytes.mid(header).replace(',', ';').replace('.', ',');
            return QByteArray("\xef\xbb\xbf" + bytes.left(header).replace(',', ';').replace("a; ", "a, ") +
                              rows)
                .replace("step;", "Step;")
                .replace("\n", ";\r\n \r\n");
        });
        QCOMPARE(train(design_ + groups_, "resaved", {"--resume", folder}).code, 0);
        verifySameRun("resaved");
    }

    void spacesAroundTheHeadersNamesArePadding() {
        train(design_, "padded", {"--stop-at", "5"});
        const QByteArray bytes = contentsOf(at("padded/metrics.csv"));
        const qsizetype end = bytes.indexOf('\n');
        scratch_.write("padded/metrics.csv", bytes.left(end).replace(",", " , ") + bytes.mid(end));
        QCOMPARE(train(design_, "unpadded", {"--resume", at("padded")}).code, 0);
        QVERIFY(contentsOf(at("unpadded/metrics.csv")).startsWith(bytes));
    }

    void whatCannotBeResumedIsRefusedByItsCause() {
        const auto refusal = [&](const QStringList& flags) {
            const Finished done = train(design_, "refused", flags);
            return done.code == 2 && !QFile::exists(at("refused/metrics.csv"))
                       ? done.err
                       : "not refused: " + QString::number(done.code);
        };
        const auto half = [](const QByteArray& bytes) {
            return bytes.left(bytes.lastIndexOf('\n', bytes.size() / 2) + 1);
        };
        VERIFY_CONTAINS(refusal({"--resume", at("nowhere")}), "expected a folder that train --out wrote");
        VERIFY_CONTAINS(refusal({"--resume", at("whole")}), "none is left to take");
        VERIFY_CONTAINS(refusal({"--resume", at("part"), "--stop-at", "47"}),
                        "--stop-at: expected more than the 47 steps");
        VERIFY_CONTAINS(refusal({"--stop-at", "1.5"}), "--stop-at: expected a whole number");
        VERIFY_CONTAINS(refusal({"--resume", altered("metrics.csv", half)}),
                        "the checkpoint is after 47 steps");
        VERIFY_CONTAINS(
            refusal({"--resume",
                     altered("metrics.csv", [](QByteArray bytes) { return bytes.replace("\n5,", "\n6,"); })}),
            "line 8: expected a step from 7");
        VERIFY_CONTAINS(refusal({"--resume", altered("metrics.csv",
                                                     [](QByteArray bytes) {
                                                         const qsizetype row = bytes.indexOf("\n5,");
                                                         return bytes.remove(row,
                                                                             bytes.indexOf("\n6,") - row);
                                                     })}),
                        "the row of step 5: missing");
        VERIFY_CONTAINS(
            refusal({"--resume", altered("checkpoint.safetensors",
                                         [](const QByteArray& bytes) { return bytes.chopped(9); })}),
            "cut short");
        VERIFY_CONTAINS(refusal({"--resume", altered("checkpoint.safetensors",
                                                     [&](const QByteArray&) {
                                                         return contentsOf(at("part/weights.safetensors"));
                                                     })}),
                        "not an lrlab checkpoint");
    }
};

LRLAB_SUITE(ResumeTest)
#include "resume_test.moc"
