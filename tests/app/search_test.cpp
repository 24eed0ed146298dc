#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string design = cat(
    R"("steps": 80, "optimizer": {"kind": "adam"}, "lr": {"kind": "one_cycle", "peak": 0.1}, )", spiralsTask);

/// A valley around 0.03, as rows of `format` with a rate and a loss.
QString valleyRows(const QString& format, double scale = 1, double offset = 0) {
    QString rows;
    for (int i = 0; i < 100; ++i) {
        const double power = -6 + 0.06 * i;
        const double loss = 2 - 1.5 * std::exp(-2 * std::pow(power + 1.5, 2)) + std::pow(10, 2 * power + 1);
        rows += format.arg(QString::number(std::pow(10, power), 'g', 9),
                           QString::number(scale * loss + offset, 'g', 12));
    }
    return rows;
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Finished suggest(const QString& table) {
        return cli({"suggest", scratch_.write("curve.csv", table.toUtf8())});
    }

private slots:
    void suggestReadsACurveHoweverItIsSavedOrScaled() {
        const QString clean = "lr,loss\n" + valleyRows("%1,%2\n");
        const double peak = suggest(clean).json()["suggestion"].toDouble();
        QVERIFY(peak > 0.01 && peak < 0.04);
        const QStringList rows = clean.split('\n');
        for (const QString& table : {QChar(0xfeff) + QString("Learning Rate ;Train Loss\r\n") +
                                         valleyRows("%1;%2\r\n").replace('.', ','),
                                     "step\ttrain/loss\tlr\n" + valleyRows("0\t%2\t%1\n"),
                                     "lr,loss\n" + valleyRows("%1,%2\n", 1e-20),
                                     "lr,loss\n" + valleyRows("%1,%2\n", 1e3, -1e5), clean + "1,inf\n2,nan\n",
                                     QString(clean).replace(rows[4], rows[4].section(',', 0, 0) + ",900")}) {
            QCOMPARE(suggest(table).json()["suggestion"].toDouble(), peak);
        }
    }

    void suggestSaysWhyItCannot() {
        QVERIFY(suggest("lr,loss\n1e-3,2\n1e-2,1\n").json()["suggestion"].isNull());
        for (const auto& [table, cause] :
             {std::pair("", "empty"), std::pair("a,b\n1,2\n", "no lr"),
              std::pair("lr,loss\n1,2\n2,x\n", "line 3"),
              std::pair("lr,loss\n1,2\n3,1\n2,1\n", "line 4: the rate turns round"),
              std::pair("lr,loss\n-1,2\n", "above 0")}) {
            const Finished done = suggest(table);
            QCOMPARE(done.code, 2);
            VERIFY_CONTAINS(done.err, cause);
        }
    }

    void findWritesCurvesThatSuggestReads() {
        const QString curves = scratch_.filePath("curves.csv");
        const QJsonObject quick =
            cli({"find", scratch_.project(design), "--quick", "--curves", curves}).json();
        QVERIFY(quick["trials"].toArray().isEmpty() && !quick["confirmed"].toBool());
        const QJsonObject read = cli({"suggest", curves}).json();
        QVERIFY(read["suggestion"].isDouble());
        QCOMPARE(read["suggestion"], quick["suggestion"]);
        QCOMPARE(read["rules"], quick["rules"]);
    }

    void sweepSpacesRatesByRatioAndAgreesWithTrain() {
        const QString file = scratch_.project(design);
        const auto rows =
            csvRows(cli({"sweep", file, "--vary", "lr=0.01:1:3", "--vary", "momentum=0:0.9:3"}).out);
        QCOMPARE(column(rows, "lr"), (Numbers{0.01, 0.01, 0.01, 0.1, 0.1, 0.1, 1, 1, 1}));
        QCOMPARE(rows.at(4)["momentum"], "0.45");
        QCOMPARE(column(rows, "val_loss").at(5), cli({"train", file}).json()["val_loss"].toDouble());
    }

    void sweepGoesOnFromItsFolder() {
        const QStringList command{"sweep", scratch_.project(design), "--vary", "lr=0.01:1:4",
                                  "--out", scratch_.filePath("map")};
        const QStringList whole = cli(command).out.split('\n');
        scratch_.write("map/sweep.csv", (whole.first(3).join('\n') + '\n').toUtf8());
        const Finished again = cli(command);
        VERIFY_CONTAINS(again.err, "2 of 4 runs");
        QCOMPARE(again.out.split('\n').first(3), whole.first(3));
        QCOMPARE(column(csvRows(again.out), "val_loss"), column(csvRows(whole.join('\n')), "val_loss"));

        scratch_.project(replaceAll(design, "80", "90"));
        QCOMPARE(cli(command).code, 2);
        QCOMPARE(QString(contentsOf(scratch_.filePath("map/sweep.csv"))), again.out);
    }

    void tuneWritesTheDesignThatItJudged() {
        const QString best = scratch_.filePath("best.json");
        const QJsonObject found =
            cli({"tune", scratch_.project(design), "--budget", "6000%", "--rival", "sgd", "-o", best}).json();
        QVERIFY(found["steps_used"].toInt() <= 60 * 80);
        QJsonObject winner;
        for (const auto& candidate : found["candidates"].toArray()) {
            winner = candidate.toObject()["name"] == found["best"] ? candidate.toObject() : winner;
        }
        const Numbers losses = numbersOf(winner["losses"]);
        const Numbers again = column(csvRows(cli({"sweep", best, "--vary", "seed=1,2"}).out), "val_loss");
        QCOMPARE(again, (Numbers{losses.at(0), losses.at(1)}));
    }

    void tuneGoesOnFromItsFolderToTheSameEnd() {
        const QStringList command{"tune",  scratch_.project(design), "--budget", "4000%",
                                  "--out", scratch_.filePath("tune")};
        const QString whole = cli(command).out;
        VERIFY_CONTAINS(whole, R"("done")");
        // As if it had been stopped with half of its trials run.
        QJsonObject stored =
            QJsonDocument::fromJson(contentsOf(scratch_.filePath("tune/tune.json"))).object();
        const QVariantList trials = stored["trials"].toArray().toVariantList();
        stored["trials"] = QJsonArray::fromVariantList(trials.first(trials.size() / 2));
        QJsonObject report = stored["report"].toObject();
        report["stage"] = "shapes";
        stored["report"] = report;
        scratch_.write("tune/tune.json", QJsonDocument(stored).toJson());
        QCOMPARE(cli(command).out, whole);
        VERIFY_CONTAINS(cli(command + QStringList{"--rival", "sgd"}).err,
                        "another --budget, --vary or --rival");
    }

    void wrongTuningOptionsAreNamed() {
        for (const auto& [flag, value, cause] :
             {std::tuple("--budget", "300%", "--budget: expected at least 600%"),
              std::tuple("--vary", "warmupp", "did you mean \"warmup\""),
              std::tuple("--vary", "ratio", "two groups"), std::tuple("-o", "docs", "is a folder"),
              std::tuple("--rival", "adam", "own optimizer"),
              std::tuple("-o", "nowhere/best.json", "no folder nowhere")}) {
            const Finished done = cli({"tune", scratch_.project(design), flag, value});
            QCOMPARE(done.code, 2);
            VERIFY_CONTAINS(done.err, cause);
        }
    }

    void wrongAxesAreNamed() {
        for (const auto& [axis, cause] :
             {std::pair("lr", "NAME=FIRST:LAST:COUNT"),
              std::pair("momentun=0:0.9:3", "did you mean \"momentum\""),
              std::pair("lr=0:1:3", "on a log axis"), std::pair("momentum=0:2:3", "below 1"),
              std::pair("lr=0.1:1:0", "count")}) {
            const Finished done = cli({"sweep", scratch_.project(design), "--vary", axis});
            QCOMPARE(done.code, 2);
            VERIFY_CONTAINS(done.err, cause);
        }
    }
};

LRLAB_SUITE(SearchTest)
#include "search_test.moc"
