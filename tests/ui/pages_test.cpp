#include "core/lessons/lesson.h"
#include "core/store/metrics_file.h"
#include "tests/support/window_driver.h"
#include "ui/schedule/train_plot.h"

#include <QListView>
#include <QTableView>

using namespace lrlab;
using namespace lrlab::test;

namespace {

void addTable(WindowDriver& app, const char* title, const char* table) {
    app.window().lab().runs().add({{std::make_shared<RunResult>(parseMetrics(table))}, {.title = title}});
    app.awaitFrame();
}

bool draws(const QCPAxisRect* lane, const QList<QPointF>& points) {
    return std::ranges::any_of(lane->graphs(), [&](const QCPGraph* graph) {
        QList<QPointF> drawn;
        for (const QCPGraphData& point : *graph->data()) {
            drawn << QPointF(point.key, point.value);
        }
        return drawn == points;
    });
}

} // namespace

class PagesTest : public QObject {
    Q_OBJECT
private slots:
    void lessonsCanNameEveryPageAndNoOther() {
        WindowDriver app;
        Strings ids;
        for (int key = Qt::Key_1; const ui::PageEntry& entry : app.window().tabs().entries()) {
            ids.push_back(entry.id.toStdString());
            app.press(Qt::CTRL | static_cast<Qt::Key>(key++));
            QCOMPARE(app.window().tabs().currentId(), entry.id);
        }
        QVERIFY(std::ranges::is_permutation(ids, pageNames));
    }

    void aResultFromABareTableIsShownWithNoEngineAndNoTask() {
        const Scratch scratch;
        WindowDriver app(scratch.project(R"("steps": 1000, "lr": 3e-4)"),
                         {scratch.script("engine", "exec sleep 600")});
        app.showPage("train");
        app.find<QSlider>("smoothing")->setValue(0);
        app.click("wholeLoss");
        addTable(
            app, "Cluster",
            "step,loss,val_loss,val_accuracy\n500,2,,\n1000,1,1.25,0.5\n2000,0.5,0.75,0.8\n2500,0.4,,\n");
        const ui::ResultLanes& lanes = app.find<ui::TrainPlot>("trainPlot")->results();
        QVERIFY(draws(lanes.lossLane(), {{500, 2}, {1000, 1}, {2000, 0.5}, {2500, 0.4}}));
        QVERIFY(draws(lanes.lossLane(), {{1000, 1.25}, {2000, 0.75}}));
        QVERIFY(draws(lanes.laneOf("accuracy"), {{1000, 50}, {2000, 80}}));
        QVERIFY(ui::stepAxis(lanes.lossLane())->range().contains(2500));
        VERIFY_CONTAINS(lanes.readout(lanes.lossLane(), app.lab().runs().front(), 1000), "1");

        addTable(app, "Laptop", "step,loss,val_loss\n1,3,\n2,1,0.95\n");
        app.showPage("compare");
        const QAbstractItemModel* table = app.find<QTableView>("results")->model();
        QStringList best;
        for (int column = 0; column < table->columnCount(); ++column) {
            if (!app.find<QTableView>("results")->isColumnHidden(column)) {
                best << table->index(0, column).data().toString();
            }
        }
        QCOMPARE(best.join('|'), "#1|Cluster|0.750|80.0%|0.400|–|2,501|–|1");
        VERIFY_CONTAINS(app.text("compareVerdict"), "#1 ends 0.2 below #2");
    }

    void aLossBelowZeroIsInView() {
        const Scratch scratch;
        WindowDriver app(scratch.project(R"("steps": 30, "lr": 3e-4)"));
        app.showPage("train");
        app.click("wholeLoss");
        const QCPAxis* axis = ui::valueAxis(app.find<ui::TrainPlot>("trainPlot")->results().lossLane());
        addTable(app, "Entropy", "step,loss\n10,2\n20,1\n30,0.5\n");
        QCOMPARE(axis->scaleType(), QCPAxis::stLogarithmic);
        addTable(app, "Likelihood", "step,loss,val_loss\n10,1,\n20,-0.5,\n30,-1.5,-1.25\n");
        QVERIFY(axis->range().contains(-1.25) && axis->range().contains(1));
    }

    void everyPageAndCommandTakesAResultWithNoPlan() {
        const Scratch scratch;
        const QString file = scratch.project(shortRun);
        {
            WindowDriver app(file);
            app.settle();
            addTable(app, "Cluster", "step,loss\n10,2\n20,1\n40,0.5\n");
            auto* list = app.find<QListView>("runs");
            for (const ui::PageEntry& entry : app.window().tabs().entries()) {
                app.showPage(entry.id);
                QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                                  list->visualRect(list->model()->index(1, 0)).center());
                QTest::mouseMove(app.find("trainPlot"), app.lossPoint(20));
                QVERIFY(!app.window().grab().isNull());
            }
            for (const auto& [command, refusal] :
                 {std::pair("repeat3", "no design"), std::pair("startFromWeights", "no weights")}) {
                list->findChild<QAction*>(command)->trigger();
                VERIFY_CONTAINS(app.text("banner"), refusal);
            }
            list->findChild<QAction*>("restoreDesign")->trigger();
            list->findChild<QAction*>("replayRun")->trigger();
            QVERIFY(app.find("replayBar")->isVisible() && !app.window().grab().isNull());
        }
        const WindowDriver again(file);
        QCOMPARE(again.lab().runs().entry(2)->result->loss(), (Numbers{2, 1, 0.5}));
    }
};

LRLAB_WINDOW_SUITE(PagesTest)
#include "pages_test.moc"
