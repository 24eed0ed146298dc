#include "core/project/edits.h"
#include "tests/support/window_driver.h"
#include "ui/layers/layer_plot.h"

#include <QListView>

using namespace lrlab;
using namespace lrlab::test;
using enum ui::GroupColumn;

/// The optimizer's form, the Layers page, and starting from another run's weights.
class OptimizersTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void optionsComeWithTheirHelp() {
        WindowDriver app(scratch_.project(shortRun));
        app.choose("optimizer.kind", "FTRL");
        app.click("optimizerOptions");
        VERIFY_CONTAINS(app.text("optimizer.l1:help"), "exactly 0");
        app.type("optimizer.lr_power", "1");
        VERIFY_CONTAINS(app.text("optimizer.lr_power:error"), "at most 0");
        app.type("optimizer.interval", "3");
        QTest::keyClick(app.find("optimizer.average"), Qt::Key_Space);
        QVERIFY(app.plan().groups[0].stages[0].optimizer.flag("average"));
        QCOMPARE(app.cell(0, Optimizer), "FTRL, 1 in 3");
    }

    void aRateIsOfferedUntilTheNextChange() {
        WindowDriver app(scratch_.project(shortRun));
        app.choose("optimizer.kind", "Lion");
        VERIFY_CONTAINS(app.text("banner"), "Lion usually wants a peak near 1e-3");
        QCOMPARE(designPeak(app.plan()), 0.1);
        app.press(QKeySequence::Undo);
        QCOMPARE(app.text("banner"), "");
        app.choose("optimizer.kind", "AdamW");
        app.click("acceptOffer");
        QCOMPARE(designPeak(app.plan()), 6e-3);
    }

    void aSwitchIsAddedTrainedAndRemoved() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("addSwitch");
        app.choose("optimizer[1].kind", "L-BFGS");
        app.type("optimizer[1].at", "40");
        QCOMPARE(app.cell(0, Optimizer), "SGD → L-BFGS");
        app.click("train");
        EVENTUALLY(app.newestRun().done());
        QVERIFY(app.newestRun().status == RunStatus::Finished);
        app.click("optimizer[1].:remove");
        QCOMPARE(app.plan().groups[0].stages.size(), 1U);
    }

    void decayGetsHandlesWhenItGetsACurve() {
        WindowDriver app(scratch_.project(shortRun + R"(, "weight_decay": 0.1)"));
        app.choose("weight_decay.kind", "One-cycle");
        QCOMPARE(app.text("secondLane"), "weight decay");
        const QPoint peak = app.handle(Channel::WeightDecay, "peak");
        app.drag(peak, peak + QPoint(0, 15));
        QVERIFY(app.plan().curve(0, Channel::WeightDecay)->curve.peak() < 0.09);
    }

    void aFormulaIsTypedAndScaled() {
        WindowDriver app(scratch_.project(R"("steps": 10, "lr": {"kind": "range"})"));
        app.choose("lr.kind", "Formula");
        app.type("lr.expr", "1 + tt");
        VERIFY_CONTAINS(app.text("lr.expr:error"), "character 5");
        app.type("lr.expr", "1 + t");
        app.type("lr.scale", "0.5");
        QCOMPARE(app.plan().peakRate(0), 5.0);
    }

    void anExportThatCannotBeMadeSaysWhy() {
        WindowDriver app(scratch_.project(shortRun + R"(, "optimizer": {"kind": "trust_ncg"})"));
        app.press(Qt::CTRL | Qt::Key_E);
        VERIFY_CONTAINS(app.text("refusal"), "torch.optim has no trust_ncg");
        QVERIFY(!app.find("copyExport")->isEnabled());
        app.choose("target", "CSV");
        QVERIFY(app.find("copyExport")->isEnabled());
        app.click("closeExport");
    }

    void starvedAndOverdrivenLayersAreNamed() {
        WindowDriver app(scratch_.project(cat(
            spiralsTask,
            R"(, "steps": 240, "lr": 0.005, "optimizer": {"kind": "lion"}, "groups": [ )"
            R"({"name": "slow", "match": ["fc1.*"], "lr_scale": 1e-3}, {"name": "fine", "match": ["fc2.*"]}, )"
            R"({"name": "wild", "match": ["*"], "lr_scale": 100, "weight_decay": 1}])")));
        app.showPage("layers");
        app.click("train");
        auto* plot = app.find<ui::LayerPlot>("layerPlot");
        EVENTUALLY(app.newestRun().done() && plot->summary().endsWith("overdriven: wild  ·  starved: slow"));
        QCOMPARE(plot->graphCount(), 6);
        app.settle();
        const Series& ratios = app.newestRun().series("update_ratio/wild");
        QTest::mouseClick(
            plot, Qt::LeftButton, {},
            ui::pixelOf(plot->axisRect(0), static_cast<double>(ratios.stepAt(3)), ratios.values().at(3))
                .toPoint());
        QCOMPARE(app.window().document().selectedGroup(), 2U);
    }

    void aRunStartsFromTheWeightsOfAnother() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("train");
        EVENTUALLY(app.newestRun().done());
        const double reached = app.newestRun().finalValue(metric::validationLoss).value();
        auto* list = app.find<QListView>("runs");
        list->setCurrentIndex(list->model()->index(0, 0));
        list->findChild<QAction*>("startFromWeights")->trigger();
        QVERIFY(QFile::exists(scratch_.filePath(app.text("model.weights"))));
        app.choose("lr.kind", "Constant");
        app.type("lr.value", "0");
        app.click("train");
        EVENTUALLY(app.newestRun().done());
        QCOMPARE(app.newestRun().finalValue(metric::validationLoss).value(), reached);
    }

    void theFineTuningExampleComparesThreeWays() {
        WindowDriver app(scratch_.project(shortRun));
        app.window().findChild<QAction*>("fine-tuning")->trigger();
        EVENTUALLY(app.text("banner").startsWith("Accuracy on the five new classes"));
        const auto accuracy = [&](std::size_t run) {
            return app.lab().runs()[run].result->finalValue(metric::accuracy).value();
        };
        QCOMPARE(app.lab().runs()[2].title, "Frozen body");
        QVERIFY(accuracy(2) > 0.75 && accuracy(1) > accuracy(2) && accuracy(0) > accuracy(2));
        QCOMPARE(app.lab().runs().runOfDesign(), 4);
    }
};

LRLAB_WINDOW_SUITE(OptimizersTest)
#include "optimizers_test.moc"
