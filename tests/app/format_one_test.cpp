#include "tests/support/fixtures.h"

#include <filesystem>

using namespace lrlab::test;

/// The files of tests/cases/format-1 were written by earlier versions. They are never to be made again: every
/// later version must read them as they are. The window's tests open the runs that lie beside the project.
class FormatOneTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    QString at(const QString& name) const { return scratch_.filePath(name); }

private slots:
    void initTestCase() {
        std::filesystem::copy("tests/cases/format-1", scratch_.path().toStdString(),
                              std::filesystem::copy_options::recursive);
    }

    void theProjectGivesTheSameSchedule() {
        const auto now = csvRows(cli({"schedule", at("study.json")}).out);
        const auto then = csvRows(contentsOf(at("schedule.csv")));
        for (const char* channel : {"lr", "momentum", "weight_decay"}) {
            QCOMPARE(difference(column(now, channel), column(then, channel), 1e-12), "");
        }
    }

    void theStoppedRunGoesOnToTheSameEnd() {
        const Finished rest =
            cli({"train", at("stopped/project.json"), "--resume", at("stopped"), "--out", at("rest")});
        QCOMPARE(rest.err, "");
        QCOMPARE(difference(column(csvRows(contentsOf(at("rest/metrics.csv"))), "loss"),
                            column(csvRows(contentsOf(at("study-runs/1/metrics.csv"))), "loss"), 1e-4),
                 "");
    }

    /// The table has a counter, dates, two spellings, a repeated row, a row of sums and a target far from 1.
    void aRunOnATableKeepsItsReading() {
        const auto lossesIn = [this](const char* folder) {
            return column(csvRows(contentsOf(at(folder) + "/metrics.csv")), "loss");
        };
        const lrlab::Numbers then = lossesIn("table/sales-runs/1");
        // In two goes, as a script would, so that the second is from a checkpoint of today.
        for (const char* stop : {"20", "30"}) {
            const Finished rest = cli({"train", at("table/sales.json"), "--resume", at("table/stopped"),
                                       "--out", at("table/stopped"), "--stop-at", stop});
            QVERIFY2(rest.code == 0 && !rest.json().contains("inexact"), qPrintable(rest.err));
        }
        QCOMPARE(difference(lossesIn("table/stopped"), then, 1e-4), "");
        cli({"train", at("table/sales-runs/1/project.json"), "--out", at("again")});
        QCOMPARE(difference(lossesIn("again"), then, 1e-4), "");
        VERIFY_CONTAINS(contentsOf(at("again/project.json")), R"("skip_counters": false)");
        VERIFY_CONTAINS(
            cli({"sweep", at("table/sales.json"), "--vary", "lr=0.1,0.2", "--out", at("table/sweep")}).err,
            "2 of 2 runs are in");
        QVERIFY(cli({"train", at("table/sales.json")}).json()["loss"].toDouble(9) < 2);
    }

    void theSweepHasNothingLeftToTrain() {
        const Finished again =
            cli({"sweep", at("study.json"), "--vary", "lr=0.01:0.1:3", "--out", at("sweep")});
        VERIFY_CONTAINS(again.err, "3 of 3 runs are in");
        QCOMPARE(again.out, contentsOf("tests/cases/format-1/sweep/sweep.csv"));
    }
};

LRLAB_SUITE(FormatOneTest)
#include "format_one_test.moc"
