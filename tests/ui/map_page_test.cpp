#include "tests/support/window_driver.h"
#include "ui/map/map_plot.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

bool isComplete(const WindowDriver& app) {
    return !app.lab().work().active() && app.text("mapVerdict").contains("Best at");
}

} // namespace

class MapPageTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aMapWithOneAxisCentresOnWhatTheFinderFound() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("findRate");
        app.settle();
        app.showPage("map");
        app.choose("map.up.variable", "Nothing");
        app.click("runMap");
        EVENTUALLY(isComplete(app));
        const std::vector<MapAxis>& axes = app.lab().searches().map()->axes();
        QCOMPARE(axes.size(), 1U);
        const Numbers rates = axes[0].values;
        const double peak = app.lab().searches().finding()->suggestion.peak.value();
        QCOMPARE(difference({std::sqrt(rates.front() * rates.back())}, {peak}, 0.05), "");
        auto* plot = app.find<ui::MapPlot>("mapPlot");
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->middleOf(1));
        QCOMPARE(app.plan().peakRate(0), rates[1]);
    }

    void mapAndAdopt() {
        WindowDriver app(scratch_.project(shortRun));
        app.showPage("map");
        app.type("map.across.count", "5");
        app.type("map.up.count", "3");
        app.click("runMap");
        EVENTUALLY(isComplete(app));
        const LossMap& map = *app.lab().searches().map();
        QCOMPARE(map.axes()[0].values, (Numbers{1e-3, 0.01, 0.1, 1, 10}));
        QCOMPARE(map.axes()[1].values, (Numbers{0, 0.9, 0.99}));
        QVERIFY(!app.find("runMap")->isEnabled());

        auto* plot = app.find<ui::MapPlot>("mapPlot");
        app.settle();
        const auto colorOf = [&](std::size_t cell) {
            return plot->grab().toImage().pixelColor(plot->middleOf(cell) + QPoint(-30, 24));
        };
        QCOMPARE(colorOf(map.best().value()), ui::HeatScale::colorAt(0));
        QVERIFY(colorOf(0) != ui::HeatScale::colorAt(0));
        QVERIFY(std::ranges::count(map.cells(), CellState::Collapsed, &MapCell::state) > 0);
        double worstColoured = 0;
        for (const MapCell& cell : map.cells()) {
            worstColoured = std::max(worstColoured, cell.state == CellState::Finished ? cell.score() : 0);
        }
        QVERIFY(ui::HeatScale(map, false).valueAt(1) < worstColoured + 1e-9);
        const Project before = app.plan().project;
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->middleOf(4));
        QCOMPARE(app.plan().peakRate(0), 0.01);
        QCOMPARE(app.plan().value(0, Channel::Momentum, 7).value(), 0.9);
        EVENTUALLY(!app.lab().work().active() && app.newestRun().plan->project == app.plan().project);
        QCOMPARE(app.newestRun().score().value(), map.cells()[4].score());
        QVERIFY(!app.text("mapVerdict").contains("has changed"));
        app.press(QKeySequence::Undo);
        QVERIFY(app.plan().project == before);

        app.dragOn(plot, plot->middleOf(6), plot->middleOf(10));
        EVENTUALLY(app.lab().searches().mapIsRefined() && isComplete(app));
        QCOMPARE(app.lab().searches().map()->axes()[0].values, (Numbers{0.1, 0.18, 0.32, 0.56, 1}));
        QCOMPARE(app.text("map.up.last"), "0.9");
        app.click("leaveMap");
        QCOMPARE(app.lab().searches().map(), &map);
        QCOMPARE(app.text("map.up.last"), "0.99");

        app.type("lr.phase_ratio", "20%");
        VERIFY_CONTAINS(app.text("mapVerdict"), "changed since, in lr.phase_ratio");
        app.answerFileDialog(scratch_.filePath("map.csv"));
        app.click("saveMap");
        QCOMPARE(csvRows(contentsOf(scratch_.filePath("map.csv"))).size(), 15);
    }

    void aStoppedMapGoesOn() {
        WindowDriver app(scratch_.project(replaceAll(shortRun, "50", "4000")));
        app.showPage("map");
        app.choose("map.up.variable", "Peak rate");
        app.click("runMap");
        VERIFY_CONTAINS(app.text("banner"), "lr is on two axes");
        app.choose("map.up.variable", "Seed");
        app.click("runMap");
        EVENTUALLY(app.lab().searches().map()->settledCount() >= 2);
        app.click("runMap");
        EVENTUALLY(app.text("runMap") == "Continue");
        const LossMap* map = app.lab().searches().map();
        const auto left = static_cast<Step>(map->cells().size() - map->settledCount());
        app.click("runMap");
        EVENTUALLY(isComplete(app));
        QCOMPARE(app.lab().searches().map(), map);
        QCOMPARE(map->progress().total, 4000 * left);
    }
};

LRLAB_WINDOW_SUITE(MapPageTest)
#include "map_page_test.moc"
