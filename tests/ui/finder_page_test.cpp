#include "core/project/edits.h"
#include "tests/support/own_tasks.h"
#include "tests/support/window_driver.h"
#include "ui/finder/finder_plot.h"
#include "ui/schedule/train_plot.h"

#include <QTreeView>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string sweptDesign = cat(
    R"("steps": 200, "optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 1e-4}, )",
    spiralsTask,
    R"(, "groups": [{"name": "body", "match": ["fc1.*"], "lr_scale": 0.25}, {"name": "head", "match": ["*"]}])");

bool found(const WindowDriver& app) {
    return app.lab().searches().finder() && !app.lab().work().active() &&
           app.text("verdict").contains("good from");
}

} // namespace

class FinderPageTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void findAndApply() {
        WindowDriver app(scratch_.project(sweptDesign));
        EVENTUALLY(!app.lab().runs().empty() && !app.lab().work().active());
        const Project before = app.plan().project;
        const RunId run = app.newestRun().id;
        app.click("findRate");
        EVENTUALLY(found(app));
        QVERIFY(app.plan().project == before && !app.window().document().modified());
        QCOMPARE(app.newestRun().id, run);
        const ui::FinderPlot::Content& content = app.find<ui::FinderPlot>("finderPlot")->content();
        QCOMPARE(content.sweeps.size(), 3U);
        QVERIFY(content.suggestion.confirmed && content.rules.valley && content.rules.slide);
        VERIFY_CONTAINS(app.text("verdict"), "whole runs");
        VERIFY_CONTAINS(app.text("verdict"), "for head, good from");

        const Suggestion suggestion = content.suggestion;
        app.click("useSuggestion");
        QCOMPARE(app.plan().peakRate(1), suggestion.peak.value());
        QCOMPARE(app.plan().peakRate(0), suggestion.peak.value() / 4);
        VERIFY_CONTAINS(app.text("useSuggestion"), "Using");

        app.showPage("design");
        const auto isShaded = [&] {
            app.settle();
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
        app.showPage("range finder");
        VERIFY_CONTAINS(app.text("verdict"), "another task");
        QVERIFY(!app.find("useSuggestion")->isEnabled());
    }

    void optionsAndDraggedEndsSweepAgain() {
        WindowDriver app(scratch_.project(sweptDesign));
        app.click("findRate");
        EVENTUALLY(found(app));
        auto* plot = app.find<ui::FinderPlot>("finderPlot");
        app.settle();
        app.dragOn(plot, plot->endHandle(false).toPoint(), plot->positionOf(1e-4).toPoint());
        QCOMPARE(app.text("finder.start"), "1e-4");
        QCOMPARE(app.lab().searches().finder()->options().start, 1e-4);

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

    void aSmallBudgetOffersAConfirmationAndOverfittingARemedy() {
        WindowDriver app(scratch_.project(overfittingDesign(scratch_)));
        app.showPage("range finder");
        app.type("finder.budget", "1500");
        app.click("findRate");
        EVENTUALLY(found(app));
        VERIFY_CONTAINS(app.text("verdict"), "Suggested peak");
        app.click("confirmRate");
        EVENTUALLY(found(app) && app.lab().searches().finder()->stepsUsed() > 1500);
        app.type("finder.budget", "5000%");
        app.click("findRate");
        EVENTUALLY(found(app) && app.text("verdict").contains("overfits"));
        VERIFY_CONTAINS(app.text("verdict"), "Confirmed peak");
        const Remedy remedy = app.lab().searches().finder()->suggestion().remedies.at(0);
        app.click("useRemedy");
        EVENTUALLY(!app.lab().work().active() && app.newestRun().plan->project == app.plan().project);
        QCOMPARE(app.newestRun().score().value(), remedy.loss);
    }

    void aRangeTestStartsFromAStepOfARun() {
        WindowDriver app(scratch_.project(sweptDesign));
        EVENTUALLY(!app.lab().runs().empty() && !app.lab().work().active());
        app.chooseFromPlotMenu(app.lossPoint(150), "Range Test From Here");
        EVENTUALLY(found(app));
        QCOMPARE(app.text("finder.from-step"), "150");
        VERIFY_CONTAINS(app.text("verdict"), "After step 150");
        QCOMPARE(app.lab().searches().finder()->sweeps().at(0).losses.at(0), app.newestRun().loss().at(150));
    }

    void aCurveFromElsewhereIsReadAndApplied() {
        const QString curve = scratch_.filePath("curve.csv");
        const double peak = cli({"find", scratch_.project(sweptDesign), "--quick", "--curves", curve})
                                .json()["suggestion"]
                                .toDouble();
        WindowDriver app(scratch_.project(R"("steps": 5000, "lr": {"kind": "cosine", "peak": 1})"));
        app.showPage("range finder");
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

LRLAB_WINDOW_SUITE(FinderPageTest)
#include "finder_page_test.moc"
