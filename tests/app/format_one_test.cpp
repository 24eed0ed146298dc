#include "tests/support/fixtures.h"

#include <filesystem>

using namespace lrlab::test;

/// The files of tests/cases/format-1 were written by a released lrlab. They are never to be made again: every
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

    void theSweepHasNothingLeftToTrain() {
        const Finished again =
            cli({"sweep", at("study.json"), "--vary", "lr=0.01:0.1:3", "--out", at("sweep")});
        VERIFY_CONTAINS(again.err, "3 of 3 runs are in");
        QCOMPARE(again.out, contentsOf("tests/cases/format-1/sweep/sweep.csv"));
    }
};

LRLAB_SUITE(FormatOneTest)
#include "format_one_test.moc"
