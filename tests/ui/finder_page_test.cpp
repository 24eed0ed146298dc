#include "core/project/edits.h"
#include "tests/support/window_driver.h"
#include "ui/plots/finder_plot.h"
#include "ui/plots/train_plot.h"

#include <QTreeView>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string design = cat(
    R"("steps": 200, "optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 1e-4}, )",
    spiralsTask,
    R"(, "groups": [{"name": "body", "match": ["fc1.*"], "lr_scale": 0.25}, {"name": "head", "match": ["*"]}])");

bool found(const WindowDriver& app) {
    return app.lab().finder() && !app.lab().active() && app.text("verdict").contains("uggest");
}

} // namespace

class FinderPageTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void findAndApply() {
        WindowDriver app(scratch_.project(design));
        EVENTUALLY(!app.lab().runs().empty() && !app.lab().active());
        const Project before = app.plan().project;
        const RunId run = app.newestRun().id();
        app.click("findRate");
        EVENTUALLY(found(app));
        QVERIFY(app.plan().project == before && !app.window().document().modified());
        QCOMPARE(app.newestRun().id(), run);
        const ui::FinderPlot::Content& content = app.find<ui::FinderPlot>("finderPlot")->content();
        QCOMPARE(content.sweeps.size(), 3U);
        QVERIFY(content.suggestion.confirmed && content.rules.valley && content.rules.slide);
        VERIFY_CONTAINS(app.text("verdict"), "trials, squeezed to");

        const Suggestion suggestion = content.suggestion;
        app.click("useSuggestion");
        QCOMPARE(app.plan().peakRate(1), suggestion.peak.value());
        QCOMPARE(app.plan().peakRate(0), suggestion.peak.value() / 4);
        VERIFY_CONTAINS(app.text("useSuggestion"), "Using");

        app.showPage(ui::PlotTabs::Design);
        const auto isShaded = [&] {
            QTest::qWait(50);
            const QColor color = app.find("trainPlot")
                                     ->grab()
                                     .toImage()
                                     .pixelColor(app.plotPoint(Channel::Lr, 12, suggestion.peak.value() / 4));
            return color.green() > color.red() + 10;
        };
        QVERIFY(isShaded());
        app.type("data.batch_size", "32");
        QVERIFY(!isShaded());
        app.type("lr.peak", "1e-4");
        app.showPage(ui::PlotTabs::Finder);
        VERIFY_CONTAINS(app.text("verdict"), "another task");
        QVERIFY(!app.find("useSuggestion")->isEnabled());
    }

    void optionsAndDraggedEndsSweepAgain() {
        WindowDriver app(scratch_.project(design));
        app.click("findRate");
        EVENTUALLY(found(app));
        auto* plot = app.find<ui::FinderPlot>("finderPlot");
        QTest::qWait(50);
        app.dragOn(plot, plot->endHandle(false).toPoint(), plot->positionOf(1e-4).toPoint());
        QCOMPARE(app.text("finder.start"), "1e-4");
        QCOMPARE(app.lab().finder()->options().start, 1e-4);

        app.type("finder.steps", "3");
        VERIFY_CONTAINS(app.text("finder.steps:error"), "20");
        app.type("finder.steps", "60");
        app.click("finderOptions");
        app.choose("finder.overlay", "Batch size");
        app.choose("finder.sweep", "Peak rate of body");
        EVENTUALLY(found(app));
        QCOMPARE(plot->content().overlays.at(2).first, "batch size 256");
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->positionOf(0.01).toPoint());
        QVERIFY(std::abs(app.plan().peakRate(0) - 0.01) < 1e-3);
        QCOMPARE(app.plan().peakRate(1), 1e-4);

        app.answerFileDialog(scratch_.filePath("sweeps.csv"));
        app.click("saveSweeps");
        QVERIFY(contentsOf(scratch_.filePath("sweeps.csv")).startsWith("seed,batch_size,lr,loss\n0,,"));
    }

    void aRangeTestStartsFromAStepOfARun() {
        WindowDriver app(scratch_.project(design));
        EVENTUALLY(!app.lab().runs().empty() && !app.lab().active());
        app.chooseFromPlotMenu(app.lossPoint(150), "Range Test From Here");
        EVENTUALLY(found(app));
        QCOMPARE(app.text("finder.from-step"), "150");
        VERIFY_CONTAINS(app.text("verdict"), "After step 150");
        QCOMPARE(app.lab().finder()->sweeps().at(0).losses.at(0), app.newestRun().record().loss.at(150));
    }

    void inAShortWindowTheGroupsGiveWay() {
        WindowDriver app(scratch_.project(design));
        const auto* groups = app.window().findChild<QTreeView*>("groups");
        app.showPage(ui::PlotTabs::Finder);
        QVERIFY(groups->isVisible());
        app.window().resize(1280, 690);
        EVENTUALLY(!groups->isVisible());
        app.showPage(ui::PlotTabs::Train);
        QVERIFY(groups->isVisible());
    }

    void aCurveFromElsewhereIsReadAndApplied() {
        const QString curve = scratch_.filePath("curve.csv");
        const double peak = cli({"find", scratch_.project(design), "--quick", "--curves", curve})
                                .json()["suggestion"]
                                .toDouble();
        WindowDriver app(scratch_.project(R"("steps": 5000, "lr": {"kind": "cosine", "peak": 1})"));
        app.showPage(ui::PlotTabs::Finder);
        app.answerFileDialog(scratch_.write("bad.csv", "lr,loss\n1,x\n"));
        app.click("openCurve");
        VERIFY_CONTAINS(app.text("banner"), "line 2");
        app.answerFileDialog(curve);
        app.click("openCurve");
        VERIFY_CONTAINS(app.text("verdict"), "curve.csv: Suggested peak");
        app.click("useSuggestion");
        QCOMPARE(designPeak(app.plan()), peak);
    }
};

QTEST_MAIN(FinderPageTest)
#include "finder_page_test.moc"
