#include "core/project/edits.h"
#include "core/project/project_file.h"
#include "tests/support/window_driver.h"
#include "ui/finder/finder_plot.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QListView>
#include <QPlainTextEdit>

using namespace lrlab;
using namespace lrlab::test;
using ui::GroupColumn;

/// One sitting at the real window with the real engine, from first launch to an export. Each function goes on
/// from where the one before left off.
class MainJobTest : public QObject {
    Q_OBJECT

    const Spec& rate() const { return app_->plan().rate(0).spec; }

    static bool near(double value, double wanted, double share = 0.04) {
        return std::abs(value - wanted) <= share * wanted;
    }

    void trainToTheEnd() {
        app_->click("train");
        EVENTUALLY(app_->newestRun().done() && !app_->find("stop")->isEnabled());
    }

    Scratch scratch_;
    std::unique_ptr<WindowDriver> app_;

private slots:
    void initTestCase() {
        app_ = std::make_unique<WindowDriver>();
        for (QAbstractItemModel* model : {app_->table()->model(), app_->find<QListView>("runs")->model()}) {
            new QAbstractItemModelTester(model, model);
        }
    }

    void cleanupTestCase() { app_.reset(); }

    void firstLaunchTrainsWithNoDialog() {
        QVERIFY(!QApplication::activeModalWidget());
        QCOMPARE((QStringList{app_->text("data.kind"), app_->text("model.kind"), app_->text("model.hidden"),
                              app_->text("optimizer.kind"), app_->text("length"), app_->text("lr.kind")}),
                 (QStringList{"Fashion-MNIST", "MLP", "64, 32", "AdamW", "1 epoch", "One-cycle"}));
        EVENTUALLY(app_->text("status").startsWith("Finished 937 steps"));
        QVERIFY(app_->newestRun().finalValue(metric::accuracy).value() > 0.85);
        QVERIFY(near(app_->drawnPeaks(3).at(0), 86));
        VERIFY_CONTAINS(app_->text("device"), app_->lab().work().hello().value().deviceName.c_str());
        app_->click("pin");
    }

    void findARateAndClickThePlot() {
        app_->click("findRate");
        auto* plot = app_->find<ui::FinderPlot>("finderPlot");
        QVERIFY(plot->isVisible());
        EVENTUALLY(app_->text("verdict").contains("good from"));
        QCOMPARE(plot->content().sweeps.at(0).rates.front(), 1e-7);
        const double suggested = plot->content().suggestion.peak.value();
        QVERIFY(suggested > 1e-3 && suggested < 3e-2);

        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->positionOf(2e-4).toPoint());
        QVERIFY(near(rate().number("peak"), 2e-4, 0.06));
        app_->click("useSuggestion");
        QCOMPARE(rate().number("peak"), suggested);
        app_->showPage("train");
    }

    void typeAndDragTheOneCycle() {
        app_->type("lr.peak", "3e-4");
        QCOMPARE(rate().number("peak"), 3e-4);
        QCOMPARE(app_->text("lr.start_div"), "3e-5");
        const Project typed = app_->plan().project;

        app_->drag(app_->handle(Channel::Lr, "peak"), app_->plotPoint(Channel::Lr, 280, 2e-4));
        QVERIFY(near(rate().number("peak"), 2e-4));
        // It snaps to the axis' unit: 280 of 937 steps.
        QCOMPARE(app_->text("lr.phase_ratio"), "29.9 %");
        app_->drag(app_->handle(Channel::Lr, "start"), app_->plotPoint(Channel::Lr, 0, 1e-4));
        QVERIFY(near(rate().number("start_div"), 2, 0.08));
        app_->drag(app_->handle(Channel::Lr, "end"), app_->plotPoint(Channel::Lr, 936, 1e-4));
        QVERIFY(near(rate().number("end_div"), 2, 0.08));
        app_->drag(app_->handle(Channel::Momentum, "low"), app_->plotPoint(Channel::Momentum, 280, 0.9));
        QVERIFY(near(app_->text("momentum.low").toDouble(), 0.9, 0.005));
        const Project dragged = app_->plan().project;

        app_->dragAlong({app_->handle(Channel::Lr, "peak"), app_->plotPoint(Channel::Lr, 100, 1e-4)});
        QVERIFY(app_->plan().project != dragged);
        app_->press(Qt::Key_Escape);
        app_->release();
        QVERIFY(app_->plan().project == dragged);

        for (int drag = 0; drag < 4; ++drag) {
            app_->press(QKeySequence::Undo);
        }
        QVERIFY(app_->plan().project == typed);
        app_->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QVERIFY(near(rate().number("peak"), 2e-4));
    }

    void drawAListAndDragARange() {
        app_->type("lr.peak", "4e-3");
        const Project before = app_->plan().project;
        app_->choose("lr.kind", "List");
        const QPoint strokeEnd = app_->plotPoint(Channel::Lr, 900, 4e-3);
        app_->drag(app_->plotPoint(Channel::Lr, 600, 1e-3), strokeEnd);
        QCOMPARE(app_->plotPoint(Channel::Lr, 900, 4e-3), strokeEnd);
        const Numbers& values = rate().numbers("values");
        QCOMPARE(values.size(), 937U);
        QVERIFY(near(values[750], 2.5e-3) && near(values[895], 4e-3));
        QCOMPARE(values[0], 4e-4);

        app_->choose("lr.kind", "Range");
        app_->drag(app_->handle(Channel::Lr, "start"), app_->plotPoint(Channel::Lr, 0, 1e-4));
        app_->drag(app_->handle(Channel::Lr, "end"), app_->plotPoint(Channel::Lr, 936, 1e-3));
        QVERIFY(near(rate().number("start"), 1e-4, 0.12) && near(rate().number("end"), 1e-3, 0.12));

        for (int edit = 0; edit < 5; ++edit) {
            app_->press(QKeySequence::Undo);
        }
        QVERIFY(app_->plan().project == before);
    }

    void giveGroupsTheirOwnRatesAndFreezeOne() {
        app_->click("splitByLayer");
        QCOMPARE(app_->cell(0, GroupColumn::Size), "50,240");
        app_->clickCell(0, GroupColumn::Frozen);
        app_->editCell(1, GroupColumn::Scale, "0.25");
        QCOMPARE(app_->cell(1, GroupColumn::Peak), "1e-3");
        app_->editCell(2, GroupColumn::Curve, "Own");
        app_->type("lr.peak", "2e-3");
        QCOMPARE(app_->text("lr:heading"), "LEARNING RATE · fc3");
        QCOMPARE(app_->cell(1, GroupColumn::Peak), "1e-3");
        const Numbers drawn = app_->drawnPeaks(0);
        QCOMPARE(Numbers(drawn.end() - 3, drawn.end()), (Numbers{0, 1e-3, 2e-3}));

        trainToTheEnd();
        const double accuracy = app_->newestRun().finalValue(metric::accuracy).value();
        QVERIFY2(accuracy > 0.5 && accuracy < 0.8, "with its first layer frozen the model learns, but less");
    }

    void trainPauseAndStop() {
        app_->type("length", "2000 epochs");
        app_->type("validate_every", "100");
        app_->click("train");
        const RunResult& record = app_->newestRun();
        EVENTUALLY(app_->drawnPeaks(3).size() == 3 && app_->text("status").endsWith(" left"));
        VERIFY_CONTAINS(app_->text("status"), "of 1,874,000");
        QVERIFY(app_->find("progress")->isVisible());

        // A range test shares the engine, so once it ends, all that the paused run had under way has come.
        app_->click("pause");
        VERIFY_CONTAINS(app_->text("status"), "Paused");
        app_->click("findRate");
        EVENTUALLY(app_->lab().searches().finder()->done());
        const Step pausedAt = record.steps();
        app_->click("findRate");
        EVENTUALLY(app_->lab().searches().finder()->done() && app_->text("pause") == "Resume");
        QCOMPARE(record.steps(), pausedAt);
        app_->showPage("train");
        app_->click("pause");
        EVENTUALLY(record.steps() > pausedAt);

        app_->click("stop");
        EVENTUALLY(app_->text("status").startsWith("Run #3 stopped after"));
        QVERIFY(!app_->find("pause")->isEnabled());
        app_->type("length", "1 epoch");
    }

    void divergenceIsMarkedAtItsStep() {
        app_->editCell(2, GroupColumn::Optimizer, "SGD");
        app_->editCell(2, GroupColumn::Decay, "1");
        app_->editCell(2, GroupColumn::Peak, "10");
        trainToTheEnd();
        const RunResult& record = app_->newestRun();
        QVERIFY(record.status == RunStatus::Diverged);
        QCOMPARE(app_->text("status"), QString("Run #4 diverged at step %1").arg(record.steps() - 1));

        auto* plot = app_->find<ui::Plot>("trainPlot");
        const QCPAxisRect* loss = plot->axisRect(2);
        const auto markedAt = [&](Step step) {
            const QImage image = plot->grab().toImage();
            const auto x = static_cast<int>(ui::stepAxis(loss)->coordToPixel(static_cast<double>(step)));
            int strongBlue = 0;
            for (int y = loss->center().y(); y < loss->bottom(); ++y) {
                strongBlue += image.pixelColor(x, y).blue() - image.pixelColor(x, y).red() > 120 ? 1 : 0;
            }
            return strongBlue > loss->height() / 5;
        };
        EVENTUALLY(markedAt(record.steps() - 1));
        QVERIFY(!markedAt(record.steps() + 400));
        QCOMPARE(app_->lab().runs().runOfDesign(), 4);
        app_->press(QKeySequence::Undo);
        QCOMPARE(app_->lab().runs().runOfDesign(), 5);
    }

    void saveAndOpen() {
        const QString path = scratch_.filePath("mine.json");
        const std::string design = projectText(app_->plan().project);
        QVERIFY(app_->window().isWindowModified());
        app_->answerFileDialog(scratch_.filePath("mine"));
        app_->press(QKeySequence::Save);
        QCOMPARE(contentsOf(path).toStdString(), design);
        QVERIFY(!app_->window().isWindowModified());

        app_->press(QKeySequence::New);
        QVERIFY(app_->plan().project == starterProject());
        app_->answerFileDialog(path);
        app_->press(QKeySequence::Open);
        QCOMPARE(projectText(app_->plan().project), design);
        VERIFY_CONTAINS(app_->window().windowTitle(), "mine.json");
    }

    void exportWithPreviewAndCopy() {
        app_->click("export");
        for (const auto& [label, target] : {std::pair("PyTorch", "pytorch"), std::pair("CSV", "csv")}) {
            app_->choose("target", label);
            const QString wanted = cli({"export", scratch_.filePath("mine.json"), "--to", target}).out;
            QVERIFY(wanted.size() > 1000);
            QCOMPARE(app_->find<QPlainTextEdit>("preview")->toPlainText().left(1000), wanted.left(1000));
            app_->click("copyExport");
            QVERIFY(QApplication::clipboard()->text() == wanted);

            const QString path = scratch_.filePath(QString("export.") + target);
            app_->answerFileDialog(path);
            app_->click("saveExport");
            EVENTUALLY(app_->text("outcome").startsWith("Saved"));
            QVERIFY(QString(contentsOf(path)) == wanted);
        }
        app_->click("closeExport");
        QVERIFY(!QApplication::activeModalWidget());
    }
};

LRLAB_WINDOW_SUITE(MainJobTest)
#include "main_job_test.moc"
