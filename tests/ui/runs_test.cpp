#include "tests/support/window_driver.h"
#include "ui/compare/result_model.h"
#include "ui/lab/run_text.h"
#include "ui/lab/run_weights.h"
#include "ui/schedule/train_plot.h"

#include <QAbstractItemModelTester>
#include <QDir>
#include <QHeaderView>
#include <QListView>
#include <QTableView>

#include <csignal>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string forkedDesign =
    cat(R"("steps": 400, "optimizer": {"kind": "adam"}, "lr": 0.02, )", spiralsTask);

void settle(const WindowDriver& app) {
    EVENTUALLY(!app.lab().runs().empty());
    app.settle();
}

/// A command of the context menu of that run's card.
void command(const WindowDriver& app, int number, const char* name) {
    auto* list = app.find<QListView>("runs");
    const auto row = static_cast<int>(app.lab().runs().entry(number) - &app.lab().runs().front());
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(list->model()->index(row, 0)).center());
    list->findChild<QAction*>(name)->trigger();
}

QStringList columnOf(const QTableView* table, int column) {
    QStringList cells;
    for (int row = 0; row < table->model()->rowCount(); ++row) {
        cells << table->model()->index(row, column).data().toString();
    }
    return cells;
}

/// The last place of each line in a lane.
Numbers endsIn(const QCPAxisRect* lane) {
    Numbers ends;
    for (const QCPGraph* graph : lane->graphs()) {
        if (graph->dataCount() > 0) {
            ends.push_back(graph->dataMainKey(graph->dataCount() - 1));
        }
    }
    return ends;
}

} // namespace

class RunsTest : public QObject {
    Q_OBJECT
private slots:
    void aRunThatIsJudgedByItsAverageSaysSoAndGivesThat() {
        const Scratch scratch;
        const std::string noisy = cat(R"("steps": 200, "lr": 0.5, "momentum": 0.9, )", spiralsTask);
        const QString file = scratch.project(R"("ema": 0.9, )" + noisy);
        std::string average;
        {
            WindowDriver app(file);
            settle(app);
            app.click("pin");
            app.type("ema", "0.9999");
            settle(app);
            const RunEntry& first = *app.lab().runs().entry(1);
            QVERIFY(ui::resultText(first).startsWith("EMA loss"));
            QCOMPARE(ui::reportedName(app.lab(), first), "Constant 0.5, SGD + EMA 0.9");
            average = ui::finalWeights(first);
            QVERIFY(average != first.training->record().weights);
            QVERIFY(ui::finalWeights(*app.lab().runs().entry(2)) == first.training->record().weights);
        }
        WindowDriver app(file);
        QVERIFY(ui::finalWeights(*app.lab().runs().entry(1)) == average);
    }

    void forkAndCompare() {
        const Scratch scratch;
        WindowDriver app(scratch.project(forkedDesign));
        settle(app);
        app.chooseFromPlotMenu(app.lossPoint(301), "All Three Cooldowns");
        EVENTUALLY(app.lab().runs().size() == 4);
        settle(app);
        const Numbers trunk = app.lab().runs().entry(1)->result->loss();
        for (const int number : {2, 3, 4}) {
            const RunResult& fork = *app.lab().runs().entry(number)->result;
            QCOMPARE(fork.inheritedSteps, 300);
            QVERIFY(std::equal(trunk.begin(), trunk.begin() + 301, fork.loss().begin()));
            QVERIFY(fork.loss().at(399) != trunk.at(399));
            QVERIFY(fork.plan->value(0, Channel::Lr, 399) < 3e-4);
        }
        QCOMPARE(app.lab().runs().entry(3)->title, "Cosine from #1 at 300");
        command(app, 1, "colorPink");
        QVERIFY(ui::runColor(app.lab(), *app.lab().runs().entry(3)) !=
                ui::runColor(app.lab(), *app.lab().runs().entry(1)));

        app.type("lr.value", "1e-3");
        settle(app);
        app.chooseFromPlotMenu(app.lossPoint(100, trunk.at(90)), "Continue With the Current Design");
        EVENTUALLY(app.lab().runs().entry(6) != nullptr);
        settle(app);
        QCOMPARE(app.lab().runs().current()->number, 5);
        QCOMPARE(valuesOf(*app.lab().runs().entry(6)->design).at(99), 0.02);
        QCOMPARE(valuesOf(*app.lab().runs().entry(6)->design).at(100), 1e-3);

        app.showPage("compare");
        auto* results = app.find<QTableView>("results");
        const QAbstractItemModelTester tester(results->model());
        QCOMPARE(columnOf(results, 0).last(), "#5");
        QTest::mouseClick(results->horizontalHeader()->viewport(), Qt::LeftButton, {}, {12, 8});
        QCOMPARE(columnOf(results, 0).join(""), "#1#2#3#4#5#6");
        for (const int row : {0, 4}) {
            QTest::mouseClick(results->viewport(), Qt::LeftButton, Qt::ControlModifier,
                              results->visualRect(results->model()->index(row, 3)).center());
        }
        const auto* differences = app.find<QTableView>("differences");
        EVENTUALLY(columnOf(differences, 0) == QStringList{"lr"});
        QCOMPARE(columnOf(differences, 1) + columnOf(differences, 2), (QStringList{"0.02", "1e-3"}));
        VERIFY_CONTAINS(app.text("compareVerdict"), "below #5, with one seed each");
        app.answerFileDialog(scratch.filePath("results.csv"));
        app.chooseFromMenuOf("reportTable", "saveResults");
        const QByteArrayList saved = contentsOf(scratch.filePath("results.csv")).split('\n').at(1).split(',');
        QCOMPARE(saved.at(5), "0.02");
        QVERIFY(std::abs(saved.at(6).toDouble() -
                         columnOf(results, ui::ResultModel::TrainingLoss).at(0).toDouble()) < 1e-3);
        app.click("repeatRivals");
        settle(app);
        QCOMPARE(columnOf(results, ui::ResultModel::Seeds).join(""), "511151");
        VERIFY_CONTAINS(app.text("compareVerdict"), "beyond the noise");
    }

    void aForkAndAMapSurviveTheLossOfTheEngine() {
        const Scratch scratch;
        WindowDriver app(scratch.project(forkedDesign));
        settle(app);
        const auto loseEngine = [&] {
            ::kill(static_cast<pid_t>(app.lab().engines().processId("auto")), SIGKILL);
            EVENTUALLY(!app.lab().engines().running());
        };
        loseEngine();
        app.chooseFromPlotMenu(app.lossPoint(350), "Linear Cooldown");
        EVENTUALLY(app.lab().runs().entry(2) && app.lab().runs().entry(2)->result->score());
        app.showPage("map");
        for (const char* cells : {"2", "3"}) {
            loseEngine();
            app.type("map.up.count", cells);
            app.click("runMap");
            settle(app);
        }
        QCOMPARE(app.text("status"), "Mapped 27 of 27 cells");
    }

    void aDifferenceInsideTheNoiseIsCalledSo() {
        const Scratch scratch;
        WindowDriver app(scratch.project(forkedDesign));
        settle(app);
        command(app, 1, "repeat5");
        app.type("lr.value", "0.02001");
        settle(app);
        const QList<QCPGraph*> graphs = app.find<ui::TrainPlot>("trainPlot")->results().lossLane()->graphs();
        QCOMPARE(std::ranges::count_if(graphs,
                                       [](const QCPGraph* graph) {
                                           return graph->channelFillGraph() && graph->dataCount() > 0;
                                       }),
                 1);
        app.showPage("compare");
        VERIFY_CONTAINS(app.text("compareVerdict"), "inside the noise");
    }

    void runsAreThereAfterARestart() {
        const Scratch scratch;
        const QString file = scratch.project(forkedDesign);
        RunResult first;
        std::string weights;
        {
            WindowDriver app(file);
            for (const char* rate : {"0.03", "0.04", "0.05"}) {
                settle(app);
                app.click("pin");
                app.type("lr.value", rate);
            }
            settle(app);
            first = *app.lab().runs().entry(1)->result;
            weights = app.lab().runs().entry(1)->training->record().weights;
            command(app, 1, "renameRun");
            QTest::keyClicks(app.find("runs")->findChild<QLineEdit*>(), "<b>Base</b>");
            QTest::keyClick(app.find("runs")->findChild<QLineEdit*>(), Qt::Key_Return);
            EVENTUALLY(app.lab().runs().entry(1)->title == "<b>Base</b>");
            command(app, 1, "colorGreen");
            command(app, 1, "repeat3");
            command(app, 2, "toggleRun");
            command(app, 2, "pinRun");
            command(app, 3, "removeRun");
            settle(app);
        }
        QCOMPARE(QDir(scratch.filePath("project-runs")).entryList(QDir::Dirs | QDir::NoDotAndDotDot),
                 (QStringList{"1", "2"}));

        WindowDriver app(file);
        QCOMPARE(app.lab().runs().size(), 2U);
        QCOMPARE(app.lab().runs().runOfDesign(), 1);
        const RunEntry& base = *app.lab().runs().entry(1);
        QVERIFY(base == (RunCard{"<b>Base</b>", "#009e73", true, true, base.deviceName}));
        QCOMPARE(base.result->loss(), first.loss());
        QCOMPARE(base.seeds().size(), 3U);
        QVERIFY(!app.lab().runs().entry(2)->visible && !app.lab().runs().entry(2)->pinned);

        command(app, 1, "removeRun");
        QVERIFY(!app.lab().runs().entry(1) && !app.window().document().modified());
        VERIFY_CONTAINS(app.text("banner"), "Removed run #1");
        QVERIFY(!QFile::exists(scratch.filePath("project-runs/1/run.json")));
        app.press(QKeySequence::Undo);
        QVERIFY(QFile::exists(scratch.filePath("project-runs/1/run.json")));
        QVERIFY(ui::finalWeights(*app.lab().runs().entry(1)) == weights);

        app.answerFileDialog(scratch.filePath("copy.json"));
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        QVERIFY(contentsOf(scratch.filePath("copy-runs/1/weights.safetensors")).toStdString() == weights);
        QFile::remove(file);
        app.answerFileDialog(file);
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        QCOMPARE(app.window().document().path(), file);
        QCOMPARE(QDir(scratch.filePath("project-runs")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(),
                 2);
        command(app, 2, "restoreDesign");
        QCOMPARE(app.text("lr.value"), "0.03");
        command(app, 2, "removeUnpinned");
        QVERIFY(app.lab().runs().entry(1) && !app.lab().runs().entry(2));
    }

    void aDamagedRunIsReportedAndLeftAlone() {
        const Scratch scratch;
        const QString file = scratch.project(forkedDesign);
        QDir(scratch.path()).mkdir("project-runs");
        for (const char* name : {"project-runs/1", "project-runs/2"}) {
            std::filesystem::copy("tests/cases/kept-run", scratch.filePath(name).toStdString());
        }
        scratch.write("project-runs/2/metrics.csv", "step");
        WindowDriver app(file);
        VERIFY_CONTAINS(app.text("banner"), "2/metrics.csv");
        QCOMPARE(app.lab().runs().entry(1)->title, "Baseline");
        app.click("train");
        settle(app);
        QCOMPARE(contentsOf(scratch.filePath("project-runs/2/metrics.csv")), "step");
        QVERIFY(QFile::exists(scratch.filePath("project-runs/3/run.json")));
    }

    void aStoreThatCannotBeWrittenIsReported() {
        const Scratch scratch;
        scratch.write("project-runs", "in the way");
        WindowDriver app(scratch.project(forkedDesign));
        app.click("train");
        settle(app);
        VERIFY_CONTAINS(app.text("banner"), "The runs were not stored");
        QFile::remove(scratch.filePath("project-runs"));
        app.press(QKeySequence::Save);
        QVERIFY(QFile::exists(scratch.filePath("project-runs/1/run.json")));
    }

    void runsLineUpByStepEpochOrTime() {
        const Scratch scratch;
        WindowDriver app(scratch.project(cat(R"("epochs": 4, "lr": 0.1, )", spiralsTask)));
        settle(app);
        app.click("pin");
        app.type("data.batch_size", "16");
        settle(app);
        const QCPAxisRect* loss = app.find<ui::TrainPlot>("trainPlot")->results().lossLane();
        const auto spread = [&] { return std::ranges::max(endsIn(loss)) / std::ranges::min(endsIn(loss)); };
        QVERIFY(spread() > 4);
        app.choose("stepUnit", "epochs");
        QVERIFY(spread() < 1.01);
        app.choose("stepUnit", "seconds");
        const auto seconds = [&](int number) {
            const RunResult& record = *app.lab().runs().entry(number)->result;
            return record.clock.secondsAt(static_cast<double>(record.steps() - 1));
        };
        QCOMPARE(spread(), std::max(seconds(1) / seconds(2), seconds(2) / seconds(1)));

        app.answerFileDialog(scratch.filePath("curves.csv"));
        app.chooseFromPlotMenu(app.lossPoint(20), "Save Curves");
        const auto rows = csvRows(contentsOf(scratch.filePath("curves.csv")));
        QCOMPARE(rows.size(), 4 * (46 + 187));
        QCOMPARE(column(rows, "loss").at(5), app.lab().runs().entry(1)->result->loss().at(5));
        QCOMPARE(rows.at(46)["epoch"] + ' ' + rows.at(46)["lr/all"], "1 0.1");
    }
};

LRLAB_WINDOW_SUITE(RunsTest)
#include "runs_test.moc"
