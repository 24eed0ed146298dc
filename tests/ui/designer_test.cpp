#include "tests/support/window_driver.h"
#include "ui/schedule/train_plot.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QSvgRenderer>
#include <QTableView>

using namespace lrlab;
using namespace lrlab::test;

/// Points, lists, formulas, lengths and pictures, as a person works them.
class DesignerTest : public QObject {
    Q_OBJECT

    void open(const std::string& members) {
        app_ = std::make_unique<WindowDriver>(scratch_.project(members));
    }

    void typeInTable(int row, int column, const QString& text) {
        auto* table = app_->find<QTableView>("curveCells");
        table->setCurrentIndex(table->model()->index(row, column));
        QTest::keyClick(table, Qt::Key_F2);
        QWidget* editor = table->indexWidget(table->currentIndex());
        QTest::keySequence(editor, QKeySequence::SelectAll);
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
        flushEvents();
    }

    Scratch scratch_;
    std::unique_ptr<WindowDriver> app_;

private slots:
    void cleanup() { app_.reset(); }

    void pointsAreAddedShapedAndRemoved() {
        open(R"("steps": 1000, "lr": {"kind": "linear", "peak": 0.01, "warmup": 100})");
        const Numbers before = valuesOf(app_->plan());
        app_->chooseFromPlotMenu(app_->plotPoint(Channel::Lr, 500, 0.002), "Convert to Points");
        QCOMPARE(valuesOf(app_->plan()), before);

        QTest::mouseDClick(app_->find("trainPlot"), Qt::LeftButton, {},
                           app_->plotPoint(Channel::Lr, 501, 0.002));
        app_->release();
        QCOMPARE(app_->text("lr.points[2]"), "500: 2e-3");
        app_->chooseFromPlotMenu(app_->plotPoint(Channel::Lr, 300, 0.009), "Hold");
        QCOMPARE(valuesOf(app_->plan())[499], 0.01);

        app_->type("lr.points[2]", "60%: 4e-3 sqrt");
        QCOMPARE(valuesOf(app_->plan())[700], 0.002);
        app_->type("lr.points[2]", "5%: 4e-3");
        VERIFY_CONTAINS(app_->text("lr.points[2]:error"), "points go in order");

        app_->drag(app_->handle(Channel::Lr, "point 3"), app_->handle(Channel::Lr, "point 3"));
        app_->press(Qt::Key_Delete);
        QCOMPARE(app_->text("lr.points[2]"), "100%: 0");
    }

    void aListIsPastedSmoothedAndEditedInATable() {
        open(R"("steps": 10, "lr": 0.1)");
        QApplication::clipboard()->setText("rate\r\n0\r\n0\r\n0,9\r\n0\r\n0\r\n");
        app_->press(QKeySequence::Paste);
        VERIFY_CONTAINS(app_->text("lr:notice"), "The list has 5 values and the run takes 10");
        app_->click("lr:smooth");
        app_->click("lr:fill");
        QCOMPARE(valuesOf(app_->plan()), (Numbers{0, 0, 0.2, 0.2, 0.3, 0.3, 0.2, 0.2, 0, 0}));

        QApplication::clipboard()->setText("[0.5, oops]");
        app_->click("lr:paste");
        VERIFY_CONTAINS(app_->text("lr:tools:error"), "oops");

        app_->click("lr:table");
        auto* table = app_->find<QTableView>("curveCells");
        const QAbstractItemModelTester tester(table->model());
        typeInTable(0, 1, "7e-2");
        typeInTable(1, 1, "-1");
        VERIFY_CONTAINS(app_->text("curveTableError"), "at least 0");
        QTest::keyClick(table, Qt::Key_Delete);
        QApplication::clipboard()->setText("[1, 2, 3]");
        table->setCurrentIndex(table->model()->index(3, 1));
        QTest::keySequence(table, QKeySequence::Paste);
        QCOMPARE(app_->curve().numbers("values"), (Numbers{0.07, 0.3, 0.2, 1, 2, 3}));
    }

    void aFormulaIsDrawnAsItIsTypedAndAnErrorIsPointedAt() {
        open(R"("steps": 100, "lr": {"kind": "formula", "expr": "0.1"})");
        auto* field = app_->find<QLineEdit>("lr.expr");
        field->setFocus();
        field->end(false);
        QTest::keyClicks(field, " * 3");
        QCOMPARE(app_->drawnPeaks(0), Numbers{0.3});
        QTest::keyClicks(field, " + tt");
        QCOMPARE(field->text(), "0.1 * 3 + tt");
        QCOMPARE(app_->text("lr.expr:pointer"), "0.1 * 3 + tt\n          ^");
        QTest::keyClick(field, Qt::Key_Escape);
        QCOMPARE(app_->drawnPeaks(0), Numbers{0.1});
        QCOMPARE(field->text(), "0.1");

        app_->type("lr.expr", "2 * (1 - t / T");
        QCOMPARE(app_->text("lr.expr:pointer"), "2 * (1 - t / T\n    ^");
        QCOMPARE(app_->drawnPeaks(0), Numbers{0.1});
        app_->type("lr.expr", "2 * (1 - t / T)");
        QCOMPARE(app_->drawnPeaks(0), Numbers{2});
        app_->press(QKeySequence::Undo);
        QCOMPARE(app_->text("lr.expr"), "0.1");
    }

    void aNewLengthKeepsTheShapeUnlessTheStepsAreWanted() {
        open(R"("steps": 1000, "lr": {"kind": "cosine", "peak": 0.01, "warmup": 100})");
        app_->type("length", "50,000 steps");
        QCOMPARE(app_->text("lr.warmup"), "5000 steps");
        app_->click("acceptOffer");
        QCOMPARE(app_->text("lr.warmup"), "100 steps");
        QCOMPARE(app_->plan().timeline.steps, 50'000);

        app_->click("countSteps");
        for (const auto& [name, text] : {std::pair("rows", "1,000,000"),
                                         {"batch_size", "25"},
                                         {"accumulate", "2"},
                                         {"devices", "8"},
                                         {"epochs", "4"}}) {
            auto* field = app_->find<QLineEdit>(QString("size.") + name);
            field->setFocus();
            field->selectAll();
            QTest::keyClicks(field, text);
        }
        QCOMPARE(app_->text("stepCount"), "10,000 steps, at 2,500 an epoch");
        app_->click("useSteps");
        QVERIFY(app_->plan().timeline == (Timeline{10'000, 2500}));
        QCOMPARE(app_->plan().project.settings.whole("accumulate"), 2);
        app_->click("countSteps");
        QCOMPARE(app_->text("size.devices"), "8");
        app_->click("cancelSteps");
        QCOMPARE(app_->text("lr.warmup"), "20 steps");
    }

    void aScheduleWithNoModelIsTriedOnTheLastSmallTask() {
        open(shortRun);
        app_->press(Qt::CTRL | Qt::SHIFT | Qt::Key_N);
        app_->type("length", "1000000");
        const Project design = app_->plan().project;
        VERIFY_CONTAINS(app_->text("train"), "Try it");
        app_->click("train");
        EVENTUALLY(app_->newestRun().done());
        QCOMPARE(app_->newestRun().steps(), 50);
        QCOMPARE(app_->newestRun().plan->rate(0).curve.highestStep(), 2);
        QVERIFY(app_->plan().project == design);
        const auto drawnTo = [&] {
            bool any = false;
            const QList<QCPGraph*> graphs = app_->find<ui::TrainPlot>("trainPlot")->axisRect(2)->graphs();
            return graphs.isEmpty() ? 0 : graphs.first()->getKeyRange(any).upper;
        };
        EVENTUALLY(drawnTo() == 980'000);
    }

    void aRateThatNeverAnnealsGetsAWarning() {
        open(R"("steps": 1000, "lr": 0.1)");
        VERIFY_CONTAINS(app_->text("lr:advice1"), "100% of its peak");
        app_->choose("lr.kind", "Cosine");
        QVERIFY(!app_->window().findChild<QWidget*>("lr:advice1"));
    }

    void thePlotIsCopiedAndSavedInThreeFormats() {
        open(R"("steps": 1000, "lr": {"kind": "cosine", "peak": 0.01, "warmup": 100})");
        const QWidget* plot = app_->find("trainPlot");
        const QPoint onCurve = app_->plotPoint(Channel::Lr, 50, 0.005);
        const auto showsTheCurve = [&](const QImage& image) {
            const QColor color = image.pixelColor(onCurve * image.width() / plot->width());
            return color.blue() > color.red() + 40;
        };
        app_->press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QVERIFY(showsTheCurve(QApplication::clipboard()->image()));
        const auto saveAs = [&](const char* name) {
            app_->answerFileDialog(scratch_.filePath(name));
            app_->chooseFromPlotMenu({300, 300}, "Save Image");
        };
        std::ranges::for_each(std::array{"plot.png", "plot.svg", "plot.pdf"}, saveAs);
        QVERIFY(showsTheCurve(QImage(scratch_.filePath("plot.png"))));
        QImage drawing(plot->size(), QImage::Format_RGB32);
        QPainter painter(&drawing);
        QSvgRenderer(scratch_.filePath("plot.svg")).render(&painter);
        QVERIFY(showsTheCurve(drawing));
        VERIFY_CONTAINS(contentsOf(scratch_.filePath("plot.svg")), ">learning rate<");
        QVERIFY(contentsOf(scratch_.filePath("plot.pdf")).startsWith("%PDF"));
        saveAs("plot.gif");
        VERIFY_CONTAINS(app_->text("banner"), ".png, .svg or .pdf");
    }
};

LRLAB_WINDOW_SUITE(DesignerTest)
#include "designer_test.moc"
