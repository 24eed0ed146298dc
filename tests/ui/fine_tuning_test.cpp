#include "tests/support/window_driver.h"
#include "ui/base/short_names.h"
#include "ui/groups/ladder_plot.h"

#include <QPlainTextEdit>

using namespace lrlab;
using namespace lrlab::test;

/// Blocks, layer decay and the ladder, by mouse and keys.
class FineTuningTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void theTableFoldsWhereItHasLittleToSay() {
        WindowDriver app(scratch_.project(shortRun));
        QVERIFY(!app.table()->isVisible());
        QCOMPARE(app.text("foldGroups"), "▸ 1 group");
        app.click("splitByBlock");
        QVERIFY(app.table()->isVisible());
        app.showPage("compare");
        QVERIFY(!app.table()->isVisible());
        app.showPage("layers");
        QVERIFY(app.table()->isVisible());
        app.click("foldGroups");
        app.showPage("train");
        QVERIFY(!app.table()->isVisible());
    }

    void layerDecayIsOneFieldThatTheExportKeeps() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("moreSettings");
        app.type("layer_decay", "0.5");
        QCOMPARE(app.cell(0, ui::GroupColumn::Peak), "0.025");
        app.editCell(0, ui::GroupColumn::Depth, "3");
        app.type("layer_decay", "0.1");
        QCOMPARE(app.cell(0, ui::GroupColumn::Peak), "1e-4");
        app.press(Qt::CTRL | Qt::Key_E);
        EVENTUALLY(app.find<QPlainTextEdit>("preview")->toPlainText().contains("LAYER_DECAY = 0.1"));
    }

    void aGroupsMultipleIncludesItsLayerDecay() {
        WindowDriver app(scratch_.project(cat(shortRun, R"(, "layer_decay": 0.5)")));
        const auto head = static_cast<int>(app.plan().groups.size()) - 1;
        QCOMPARE(app.cell(head - 1, ui::GroupColumn::Scale), "0.5");
        const PlanPtr typed = makePlan(ui::withCellText(app.plan(), {0}, ui::GroupColumn::Scale, "2"));
        QCOMPARE(typed->peakRate(0), 2 * typed->peakRate(head));
    }

    void theLadderSetsTheFactorTheTopAndOneGroup() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("splitByBlock");
        app.click("showLadder");
        auto* ladder = app.find<ui::LadderPlot>("ladder");
        const auto dragTo = [&](std::size_t group, double peak) {
            app.dragOn(ladder, ladder->positionOf(group).toPoint(),
                       ui::pixelOf(ladder->axisRect(), static_cast<double>(group), peak).toPoint());
        };
        const auto factor = [&] { return app.plan().project.settings.number("layer_decay"); };
        dragTo(0, 0.025);
        QVERIFY(std::abs(factor() - 0.5) < 0.03);
        const double set = factor();
        dragTo(2, 0.05);
        QVERIFY(std::abs(app.plan().peakRate(2) - 0.05) < 0.005);
        QCOMPARE(app.plan().peakRate(1), set * app.plan().peakRate(2));
        const double first = app.plan().peakRate(0);
        QTest::keyClick(ladder, Qt::Key_Left);
        QTest::keyClick(ladder, Qt::Key_Down, Qt::ShiftModifier);
        QVERIFY(app.plan().peakRate(1) < 0.9 * set * app.plan().peakRate(2));
        QCOMPARE(app.plan().peakRate(0), first);
        for (int edit = 0; edit < 3; ++edit) {
            app.press(QKeySequence::Undo);
        }
        QCOMPARE(app.plan().peakRate(0), 0.1);
    }

    void aLongNameKeepsWhatTellsItApart() {
        QStringList names;
        for (int block = 0; block < 12; ++block) {
            for (const char* part :
                 {"attention.self.query", "attention.output.dense", "intermediate.dense", "output.dense"}) {
                names << QString("bert.encoder.layer.%1.%2").arg(block).arg(part);
            }
        }
        const QFontMetrics metrics(QApplication::font());
        const int width = metrics.horizontalAdvance("…11.intermediate.dense");
        QSet<QString> shown;
        for (const QString& name : names) {
            const QString cut = ui::shortenedAmong(name, names, metrics, width);
            QVERIFY2(metrics.horizontalAdvance(cut) <= width && cut.contains(name.section('.', 3, 3)),
                     qPrintable(cut));
            shown << cut;
        }
        QCOMPARE(shown.size(), names.size());
    }
};

LRLAB_WINDOW_SUITE(FineTuningTest)
#include "fine_tuning_test.moc"
