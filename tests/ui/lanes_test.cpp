#include "core/lab/baseline.h"
#include "tests/support/window_driver.h"
#include "ui/schedule/result_scale.h"
#include "ui/schedule/train_plot.h"

#include <QSettings>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string plungingRun = cat(
    R"("steps": 600, "validate_every": 200, "optimizer": {"kind": "adam"}, "lr": {"kind": "one_cycle", "peak": 0.03}, )",
    spiralsTask);

ui::TrainPlot& trainPlotOf(const WindowDriver& app) { return *app.find<ui::TrainPlot>("trainPlot"); }

QString openLanesOf(const WindowDriver& app) {
    QStringList titles;
    for (const QCPAxisRect* lane : trainPlotOf(app).axisRects()) {
        titles << lane->objectName();
    }
    return titles.join(", ");
}

/// The value of the last validation's mark.
double lastMarkIn(const QCPAxisRect* lane, QCPScatterStyle::ScatterShape shape = QCPScatterStyle::ssDiamond) {
    double value = qQNaN();
    for (const QCPGraph* graph : lane->graphs()) {
        if (graph->scatterStyle().shape() == shape && graph->dataCount() > 0) {
            value = graph->dataMainValue(graph->dataCount() - 1);
        }
    }
    return value;
}

} // namespace

/// The room that the results get, and what their lanes show.
class LanesTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void theLossHasOverAThirdOfASmallWindow() {
        WindowDriver app(scratch_.project(plungingRun));
        app.window().resize(1280, 688);
        app.settle();
        QCOMPARE(openLanesOf(app), "learning rate, momentum, loss");
        const QCPAxisRect* loss = trainPlotOf(app).results().lossLane();
        QVERIFY(3 * loss->height() > app.window().height());
        const int width = loss->width();
        app.click("showLeft");
        app.click("showRight");
        QVERIFY(loss->width() > width + 400);
    }

    void anAverageIsTurnedOnBesideTheOptimizerAndBothAreValidated() {
        WindowDriver app(scratch_.project(plungingRun));
        app.click("optimizerOptions");
        app.type("ema", "0.9");
        app.settle();
        const RunResult& run = app.newestRun();
        const QCPAxisRect* loss = trainPlotOf(app).results().lossLane();
        QCOMPARE(lastMarkIn(loss), run.finalValue("val_loss").value());
        QCOMPARE(lastMarkIn(loss, QCPScatterStyle::ssCircle), run.finalValue("val_loss_ema").value());
        QCOMPARE(run.score().value(),
                 std::min(lastMarkIn(loss), lastMarkIn(loss, QCPScatterStyle::ssCircle)));
        QVERIFY(!trainPlotOf(app).results().laneOf("loss_ema"));
    }

    void stepSizesAreDrawnBesideTheRateThatWasApplied() {
        WindowDriver app(scratch_.project(plungingRun));
        app.settle();
        const auto drawsLastOf = [&](const char* series) {
            return std::ranges::any_of(
                trainPlotOf(app).results().stepSizes().rect()->graphs(), [&](const QCPGraph* graph) {
                    return graph->dataCount() > 0 && graph->dataMainValue(graph->dataCount() - 1) ==
                                                         app.newestRun().series(series).last();
                });
        };
        QVERIFY(!openLanesOf(app).contains("step size"));
        app.choose("optimizer.kind", "Prodigy");
        app.click("acceptOffer");
        app.settle();
        VERIFY_CONTAINS(openLanesOf(app), "momentum, step size, loss");
        QVERIFY(drawsLastOf("step_size/all") && drawsLastOf("chosen_lr/all"));
        app.click("findRate");
        VERIFY_CONTAINS(app.text("banner"), "no rate to find");
    }

    void theAxisLeavesOutThePlungeUnlessAsked() {
        WindowDriver app(scratch_.project(
            cat(R"("steps": 2000, "optimizer": {"kind": "adam"}, "lr": 0.01, )", spiralsTask)));
        app.settle();
        const QCPAxis* axis = ui::valueAxis(trainPlotOf(app).results().lossLane());
        QVERIFY(axis->range().upper < app.newestRun().loss().front());
        QVERIFY(axis->range().contains(app.newestRun().score().value()));
        app.click("wholeLoss");
        QVERIFY(axis->range().contains(app.newestRun().loss().front()));
    }

    void aSpikeDoesNotFlattenTheRest() {
        ui::Plot plot(nullptr);
        const QCPAxisRect* lane = plot.addLane("loss");
        ui::RunLines::Lines lines;
        for (int step = 0; step < 100; ++step) {
            lines.smooth.steps.push_back(step);
            lines.smooth.values.push_back(step == 50 ? 40 : 2 - step / 100.0);
        }
        const auto topFrom = [&](double from) {
            ui::ResultScale scale;
            scale.add(lines, from);
            scale.fitLoss(lane, false, false);
            return ui::valueAxis(lane)->range().upper;
        };
        QVERIFY(topFrom(10) < 4);
        QVERIFY(topFrom(-qInf()) > 40);
    }

    void theAxisLeavesOutWhatRunsShare() {
        WindowDriver app(scratch_.project(plungingRun));
        app.settle();
        const QCPAxis* axis = ui::valueAxis(trainPlotOf(app).results().lossLane());
        const double alone = axis->range().upper;
        app.click("pin");
        app.type("lr.end_div", "1e-3");
        app.settle();
        QVERIFY(axis->range().upper < alone / 2);
    }

    void aDragGetsALaneForItsChangeAndMovesNoHandle() {
        WindowDriver app(scratch_.project(plungingRun));
        app.settle();
        const double before = app.newestRun().score().value();
        const QPoint end = app.handle(Channel::Lr, "end");
        const QPoint peak = app.handle(Channel::Lr, "peak");
        app.dragAlong({peak, peak - QPoint(60, 0), peak - QPoint(120, 0)});
        app.settle();
        QCOMPARE(openLanesOf(app), "learning rate, momentum, loss, change, accuracy");
        QCOMPARE(app.handle(Channel::Lr, "end"), end);
        const QString told = trainPlotOf(app).scheduleLaneAt(peak)->editor().effect();
        VERIFY_CONTAINS(told, "from before the edit");
        QCOMPARE(told.toStdString(), effectText(app.lab().runs()));
        app.release();
        app.settle();
        QCOMPARE(lastMarkIn(trainPlotOf(app).results().differenceLane()),
                 app.newestRun().score().value() - before);
    }

    void theChangeIsFromTheRunThatIsChosen() {
        WindowDriver app(scratch_.project(plungingRun));
        for (const char* peak : {"0.01", "0.003"}) {
            app.settle();
            app.click("pin");
            app.type("lr.peak", peak);
        }
        app.settle();
        const auto toldFrom = [&](int number) {
            const RunEntry& newest = app.lab().runs().front();
            const ui::ResultLanes& lanes = trainPlotOf(app).results();
            return lanes.readout(lanes.differenceLane(), newest, 300)
                .endsWith(QString("from #%1").arg(number));
        };
        QVERIFY(toldFrom(2));
        app.chooseFromMenuOf("lanes", "baseline1");
        QVERIFY(toldFrom(1));
    }

    void lanesAreResizedAndFoldedByMouseAndRemembered() {
        const QString file = scratch_.project(plungingRun);
        int height = 0;
        {
            WindowDriver app(file);
            app.window().rememberLayout();
            app.settle();
            ui::TrainPlot& plot = trainPlotOf(app);
            const QCPAxisRect* loss = plot.results().lossLane();
            const QCPAxisRect* momentum = plot.secondLane().lane();
            const QRect rate = plot.scheduleLane(Channel::Lr).lane()->rect();
            height = loss->height();
            const QPoint edge(300, momentum->outerRect().bottom() + 2);
            app.drag(edge, edge - QPoint(0, 30));
            QVERIFY(std::abs(loss->height() - height - 30) <= 2);
            QCOMPARE(plot.scheduleLane(Channel::Lr).lane()->rect(), rate);

            QTest::mouseClick(&plot, Qt::LeftButton, {}, {12, momentum->center().y()});
            QCOMPARE(openLanesOf(app), "learning rate, loss, accuracy");
            QVERIFY(plot.secondLane().handles().all().empty());
            QTest::mouseClick(&plot, Qt::LeftButton, {},
                              plot.lanes().placeOfFolded("second").center().toPoint());
            app.chooseFromMenuOf("lanes", "lane:quantity accuracy");
            QCOMPARE(openLanesOf(app), "learning rate, momentum, loss");
            height = loss->height();
            app.window().close();
        }
        WindowDriver again(file);
        const QSize size = again.window().size();
        again.window().rememberLayout();
        again.window().resize(size);
        again.settle();
        QCOMPARE(trainPlotOf(again).results().lossLane()->height(), height);
        again.chooseFromMenuOf("lanes", "resetLanes");
        QCOMPARE(openLanesOf(again), "learning rate, momentum, loss, accuracy");
        QSettings().remove("layout");
    }

    void foldingALaneHidesNoLineOfAnother() {
        WindowDriver app(scratch_.project(plungingRun));
        app.settle();
        app.type("lr.peak", "0.01");
        app.settle();
        QCOMPARE(openLanesOf(app), "learning rate, momentum, loss, change, accuracy");
        app.window().resize(1280, 688);
        app.settle();
        QCOMPARE(openLanesOf(app), "learning rate, momentum, loss, change");
        const QList<QCPGraph*> graphs = trainPlotOf(app).results().differenceLane()->graphs();
        QVERIFY(!graphs.isEmpty() && std::ranges::all_of(graphs, &QCPGraph::realVisibility));
    }

    void forksAreMeasuredFromTheirTrunk() {
        WindowDriver app(scratch_.project(plungingRun));
        app.settle();
        app.chooseFromPlotMenu(app.lossPoint(400), "Linear Cooldown");
        app.settle();
        QCOMPARE(baselineOf(app.lab().runs()).value().number, 1);
    }

    void eachTaskGetsTheLaneOfItsOwnMeasure_data() {
        QTest::addColumn<QString>("task");
        QTest::addColumn<QString>("lane");
        QTest::newRow("regression")
            << R"("data": {"source": "csv", "path": "table.csv"}, "model": {"kind": "mlp"})" << "RMSE";
        QTest::newRow("text")
            << R"("data": {"source": "text", "path": "text.txt", "context": 8}, "model": {"kind": "transformer", "width": 8})"
            << "perplexity";
    }
    void eachTaskGetsTheLaneOfItsOwnMeasure() {
        QFETCH(QString, task);
        QFETCH(QString, lane);
        QByteArray table = "x,y\n";
        for (int row = 0; row < 200; ++row) {
            table += cat(row * 37 % 101 / 10.0, ",", row * 37 % 101 * 0.31, "\n").c_str();
        }
        scratch_.write("table.csv", table);
        scratch_.write("text.txt", QByteArray("the quick brown fox. ").repeated(300));
        const WindowDriver app(scratch_.project(R"("steps": 20, "lr": 0.01, )" + task.toStdString()));
        EVENTUALLY(!app.lab().runs().empty() && app.newestRun().done());
        app.settle();
        QCOMPARE(openLanesOf(app), "learning rate, momentum, loss, " + lane);
        const RunResult& run = app.newestRun();
        QCOMPARE(lastMarkIn(trainPlotOf(app).results().laneOf(lane.toStdString())),
                 run.finalValue(metric::rootMeanSquare).value_or(std::exp(run.score().value())));
    }
};

LRLAB_WINDOW_SUITE(LanesTest)
#include "lanes_test.moc"
