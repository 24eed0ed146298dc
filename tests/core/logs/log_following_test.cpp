#include "core/base/json.h"
#include "core/logs/log_copy.h"
#include "core/logs/log_reader.h"
#include "core/logs/log_search.h"
#include "core/logs/news_text.h"
#include "core/logs/read_log.h"
#include "tests/support/event_records.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// A folder that is followed, with its news sent the way that they come from another machine.
struct Followed {
    Scratch scratch;
    std::filesystem::path folder = scratch.path().toStdString();
    LogReader reader{folder, ""};
    LogPtr log = std::make_shared<LoggedRun>(LogSettings{{folder}});
    LogPtr earlier;

    /// Returns how many points were told.
    std::size_t look() {
        std::size_t points = 0;
        for (std::optional<LogNews> news = reader.next(); news;
             news = news->share < 1 ? reader.next() : std::nullopt) {
            points += news->points.size();
            if (const LogPtr other = log->take(newsOf(parseJson(jsonLine(jsonOf(*news)))))) {
                earlier = std::exchange(log, other);
            }
        }
        log->refresh({});
        return points;
    }
    std::size_t add(const std::string& name, const std::string& bytes) {
        appendTo(folder / name, bytes);
        return look();
    }
    const Numbers& losses() const { return log->result()->loss(); }
};

std::string lossEvents(Step first, Step end, Step every, double loss, const char* tag = "loss") {
    std::string bytes;
    for (Step step = first; step < end; step += every) {
        bytes += scalarRecord(tag, step, loss, 2 * static_cast<double>(step));
    }
    return bytes;
}

std::string stateUntil(Step steps, double lateLoss = 1) {
    Json history;
    for (Step step = 10; step <= steps; step += 10) {
        history.push_back({{"step", step}, {"loss", step > 20 ? lateLoss : 1}});
    }
    return Json{{"global_step", steps}, {"max_steps", 100}, {"log_history", history}}.dump(2);
}

} // namespace

class LogFollowingTest : public QObject {
    Q_OBJECT

private slots:
    void aLogThatGrowsByAnyBytesEndsAsOneReadWhole_data() {
        QTest::addColumn<QString>("folder");
        for (const char* folder : {"tensorflow", "wandb", "mmengine", "lightning", "timm", "ultralytics"}) {
            QTest::newRow(folder) << folder;
        }
    }
    void aLogThatGrowsByAnyBytesEndsAsOneReadWhole() {
        QFETCH(QString, folder);
        std::filesystem::path file = findRuns("tests/cases/logs/" + folder.toStdString()).at(0).path;
        file = is_directory(file) ? std::filesystem::directory_iterator(file)->path() : file;
        const std::string bytes = contentsOf(file.c_str()).toStdString();
        Followed followed;
        for (std::size_t at = 0, piece = 1 + bytes.size() / 700; at < bytes.size(); at += piece) {
            followed.add(file.filename(), bytes.substr(at, piece));
        }
        const LogPtr whole = readLog({{file}});
        QVERIFY(!followed.earlier);
        QCOMPARE(followed.log->content().notices(), Strings());
        QCOMPARE(followed.log->result()->allSeries().size(), whole->result()->allSeries().size());
        for (const auto& [name, series] : whole->result()->allSeries()) {
            QCOMPARE(followed.log->result()->series(name).values(), series.values());
            QCOMPARE(stepsOf(followed.log->result()->series(name)), stepsOf(series));
        }
    }

    void onlyWhatIsNewIsToldAndTheResultGrowsInPlace() {
        Followed followed;
        QCOMPARE(followed.add("events.out.tfevents.1", lossEvents(0, 200'000, 1, 2)), 200'000U);
        const ResultPtr result = followed.log->result();
        QVERIFY(!followed.reader.next());
        QCOMPARE(followed.add("events.out.tfevents.1", lossEvents(200'000, 200'003, 1, 2)), 3U);
        QCOMPARE(followed.log->result(), result);
        QCOMPARE(result->steps(), 200'003);
        QVERIFY(followed.log->isInProgress() && !result->done());
        QVERIFY(std::abs(followed.log->secondsLeft(201'003).value() - 2000) <= 2);
    }

    void zerosThatAreNotYetWrittenAreWaitedFor() {
        Followed followed;
        const std::string events = lossEvents(0, 3, 1, 2);
        followed.add("events.out.tfevents.1", events.substr(0, events.size() - 10) + std::string(10, '\0'));
        QCOMPARE(followed.losses().size(), 2U);
        followed.scratch.write("events.out.tfevents.1",
                               QByteArray::fromStdString(events + lossEvents(3, 4, 1, 2)));
        QCOMPARE(followed.look(), 2U);
        QCOMPARE(followed.log->content().notices(), Strings());
    }

    void aRestartTakesBackTheStepsOfEverySeries() {
        Followed followed;
        followed.add("events.out.tfevents.9",
                     lossEvents(0, 100, 10, 2) + lossEvents(40, 100, 40, 5, "val_loss"));
        followed.add("events.out.tfevents.10", lossEvents(50, 70, 10, 1));
        QCOMPARE(followed.losses(), (Numbers{2, 2, 2, 2, 2, 1, 1}));
        QCOMPARE(stepsOf(followed.log->result()->series(metric::validationLoss)), std::vector<Step>{40});
        // A test afterwards counts from 0, and is no restart.
        followed.add("events.out.tfevents.11", scalarRecord("val_loss", 0, 9));
        QCOMPARE(followed.log->result()->series(metric::validationLoss).values(), Numbers{5});
    }

    void aFreshStartThatLogsLessOftenInheritsNothing() {
        Followed followed;
        followed.add("events.out.tfevents.1", lossEvents(10, 1000, 10, 2));
        followed.add("events.out.tfevents.2", lossEvents(500, 1501, 500, 1));
        QCOMPARE(followed.losses(), (Numbers{1, 1, 1}));
    }

    void aTableThatIsRewrittenWithAnotherColumnIsTheSameRun() {
        Followed followed;
        followed.add("metrics.csv", "loss,step\n3,0\n2,1\n");
        followed.scratch.write("metrics.csv", "loss,step,val_loss\n3,0,\n2,1,\n,1,2.5\n");
        followed.look();
        QVERIFY(!followed.earlier);
        QCOMPARE(followed.losses(), (Numbers{3, 2}));
        QCOMPARE(followed.log->result()->series(metric::validationLoss).values(), Numbers{2.5});
    }

    void anotherRunInItsPlaceLosesNothing() {
        Followed followed;
        followed.add("metrics.csv", "step,loss\n0,3\n1,2\n2,1\n");
        followed.scratch.write("metrics.csv", "step,loss\n0,7\n");
        followed.look();
        QCOMPARE(followed.losses(), Numbers{7});
        QCOMPARE(followed.earlier->result()->loss(), (Numbers{3, 2, 1}));
        QVERIFY(!followed.earlier->isFollowed());
        QVERIFY(QFile::remove(followed.scratch.filePath("metrics.csv")));
        followed.look();
        QCOMPARE(followed.log->failure(), "it is gone");
        QCOMPARE(followed.losses(), Numbers{7});
    }

    void aTrainersFolderHasItsEventsBetweenCheckpoints() {
        Followed followed;
        followed.add("runs/Jan01_a/events.out.tfevents.1", lossEvents(10, 21, 10, 1, "train/loss"));
        followed.add("checkpoint-20/trainer_state.json", stateUntil(20));
        followed.add("runs/Jan01_a/events.out.tfevents.1", lossEvents(30, 51, 10, 1, "train/loss"));
        QCOMPARE(followed.losses(), Numbers(5, 1));
        QCOMPARE(followed.log->length(), 100);
        // It was resumed from 20, and its new state is seen first half written.
        const std::string state = stateUntil(40, 0.5);
        followed.add("checkpoint-40/trainer_state.json", state.substr(0, 100));
        QCOMPARE(followed.losses(), Numbers(5, 1));
        followed.add("checkpoint-40/trainer_state.json", state.substr(100));
        QCOMPARE(followed.losses(), (Numbers{1, 1, 0.5, 0.5}));
        QVERIFY(!followed.earlier);
        QCOMPARE(followed.log->content().facts().checkpoints.size(), 2U);
    }

    void aTrainersStaleCheckpointGivesWayToTheRunThatWasResumedBelowIt() {
        Followed followed;
        followed.add("checkpoint-20/trainer_state.json", stateUntil(20));
        followed.add("checkpoint-60/trainer_state.json", stateUntil(60));
        const std::filesystem::path stale = followed.folder / "checkpoint-60/trainer_state.json";
        last_write_time(stale, last_write_time(stale) - std::chrono::hours(1));
        last_write_time(followed.folder / "checkpoint-20/trainer_state.json",
                        last_write_time(stale) - std::chrono::hours(1));
        followed.add("checkpoint-40/trainer_state.json", stateUntil(40, 0.5));
        QCOMPARE(followed.losses(), (Numbers{1, 1, 0.5, 0.5}));
        QCOMPARE(readLog({{followed.folder}})->result()->loss(), followed.losses());
    }

    void processesThatEachWriteAFileAreNoRestarts() {
        Followed followed;
        for (const int rank : {0, 1}) {
            std::string bytes;
            for (Step step = 1; step <= 3; ++step) {
                bytes += scalarRecord("loss", step, 2 + rank, 1.7e9 + static_cast<double>(step));
            }
            appendTo(followed.folder / cat("events.out.tfevents.1700000000.box.", rank), bytes);
        }
        followed.look();
        QCOMPARE(followed.losses(), Numbers(3, 2));
        QCOMPARE(followed.log->content().notices(), Strings());
    }

    void aStrayValueAtStepZeroIsNoRestart() {
        Followed followed;
        followed.add("events.out.tfevents.1", lossEvents(0, 50, 10, 2) + scalarRecord("loss", 0, 9));
        QCOMPARE(followed.losses(), Numbers(5, 2));
    }

    void valuesWithNoStepsAreCounted() {
        Followed followed;
        followed.add("events.out.tfevents.1",
                     scalarRecord("loss", 0, 3) + scalarRecord("loss", 0, 3) + scalarRecord("loss", 0, 1));
        QCOMPARE(followed.losses(), (Numbers{3, 3, 1}));
        // They were of one step after all.
        followed.add("events.out.tfevents.1", scalarRecord("loss", 1, 2));
        QCOMPARE(followed.losses(), (Numbers{1, 2}));
    }

    void aLastRowThatLooksCutShortIsWaitedFor() {
        Followed followed;
        followed.add("metrics.csv", "step,loss,lr\n0,3,2.5e-05\n1,2,2.4");
        QCOMPARE(followed.losses(), Numbers{3});
        followed.add("metrics.csv", "e-05");
        QCOMPARE(followed.losses(), (Numbers{3, 2}));
        QCOMPARE(followed.log->content().notices(), Strings());
    }

    void aCopyIsSmallAndKeepsTheEndsTheEpochsAndTheChoices() {
        Followed followed;
        std::string events;
        for (Step epoch = 0; epoch < 5; ++epoch) {
            events +=
                lossEvents(50'001 * epoch, 50'001 * (epoch + 1), 1, 2) + scalarRecord("val_loss", epoch, 3);
        }
        followed.log->settings.choices.of(Meaning::Other) = {"val_loss"};
        followed.add("events.out.tfevents.1", events);
        const std::string text = jsonLine(copyOf(*followed.log));
        QVERIFY(text.size() < events.size() / 20);
        const LogPtr copy = logOfCopy(parseJson(text));
        QVERIFY(copy->settings == followed.log->settings);
        QCOMPARE(copy->result()->steps(), 250'005);
        QVERIFY(std::abs(copy->result()->seconds - followed.log->result()->seconds) < 1);
        const Series& validated = copy->result()->series(metric::validationLoss);
        QVERIFY(validated.size() == 5 && std::abs(validated.stepAt(1) - 100'001) < 20);
        // Read again, the whole takes the copy's place.
        followed.log = copy;
        followed.reader = {followed.folder, ""};
        followed.look();
        QVERIFY(!followed.earlier);
        QCOMPARE(followed.losses().size(), 250'005U);
    }
};

LRLAB_SUITE(LogFollowingTest)
#include "log_following_test.moc"
