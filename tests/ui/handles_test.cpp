#include "tests/support/window_driver.h"
#include "ui/schedule/train_plot.h"

using namespace lrlab;
using namespace lrlab::test;

/// Every kind's handles, under the mouse and the keys.
class HandlesTest : public QObject {
    Q_OBJECT

    const ui::LaneHandles& lane(Channel channel = Channel::Lr) const {
        return app_->find<ui::TrainPlot>("trainPlot")->scheduleLane(channel).handles();
    }
    ui::StepView& view() const { return lane().view(); }

    void scroll(QPoint point, int notches, Qt::KeyboardModifiers held = {}) {
        QWidget* plot = app_->find("trainPlot");
        QWheelEvent wheel(point, plot->mapToGlobal(point), {}, {0, 120 * notches}, Qt::NoButton, held,
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &wheel);
        flushEvents();
    }

    /// The handle must end under the pointer, in one undo step, and the form must follow.
    void dragAndUndo(Channel channel, const Handle& handle) {
        const Project before = app_->plan().project;
        const QString form = formText();
        const QPoint from = app_->handle(channel, handle.name);
        const QPoint middle = lane(channel).lane()->center();
        const QPoint by(handle.movesInTime ? (from.x() < middle.x() ? 30 : -30) : 0,
                        handle.movesInValue ? (from.y() < middle.y() ? 14 : -14) : 0);
        // A whole factor follows in jumps.
        const bool jumps = handle.name == "growth";
        app_->dragAlong({from, from + by / 2, jumps ? from + QPoint(200, 0) : from + by});
        const QPoint miss = app_->handle(channel, handle.name) - (from + by);
        app_->release();
        QVERIFY2(jumps || (std::abs(miss.x()) <= 6 && std::abs(miss.y()) <= 6), handle.name.c_str());
        QVERIFY2(app_->plan().project != before && formText() != form, handle.name.c_str());
        app_->press(QKeySequence::Undo);
        QVERIFY(app_->plan().project == before);
        QCOMPARE(formText(), form);
    }

    QString formText() const {
        QString text;
        for (const QLineEdit* field : app_->window().findChildren<QLineEdit*>()) {
            text += field->isVisible() ? field->text() + '|' : QString();
        }
        return text;
    }

    Scratch scratch_;
    std::unique_ptr<WindowDriver> app_;

private slots:
    void init() {
        app_ = std::make_unique<WindowDriver>(
            scratch_.project(R"("steps": 1000, "steps_per_epoch": 125, "optimizer": {"kind": "adamw"},
            "lr": {"kind": "one_cycle", "peak": 0.01, "start_div": 4}, "momentum": 0.9)"));
    }
    void cleanup() { app_.reset(); }

    void everyKindsHandlesFollowTheMouse_data() {
        QTest::addColumn<int>("channel");
        for (const Channel channel : allChannels) {
            QTest::newRow(channelName(channel)) << static_cast<int>(channel);
        }
    }
    void everyKindsHandlesFollowTheMouse() {
        QFETCH(int, channel);
        const auto shown = static_cast<Channel>(channel);
        if (shown != Channel::Lr) {
            app_->choose("secondLane", QString(channelLabel(shown)).toLower());
        }
        const Project start = app_->plan().project;
        for (const Kind* kind : curveKinds()) {
            const auto& does = behaviour(Spec(*kind));
            if (does.stroke || (does.followsRate && shown != Channel::Momentum)) {
                continue;
            }
            app_->choose(QString(channelName(shown)) + ".kind", kind->label.c_str());
            QCOMPARE(app_->curve(shown).kind().name, kind->name);
            QVERIFY(!lane(shown).all().empty());
            for (const Handle& handle : lane(shown).all()) {
                dragAndUndo(shown, handle);
                QVERIFY2(!QTest::currentTestFailed(), kind->name.c_str());
            }
            app_->press(QKeySequence::Undo);
            QVERIFY(app_->plan().project == start);
        }
    }

    void aDragSnapsInTheUnitOfTheAxis() {
        app_->choose("lr.kind", "Cosine");
        const auto dragPeak = [&](double step, double value, Qt::KeyboardModifiers held = {}) {
            app_->drag(app_->handle(Channel::Lr, "peak"), app_->plotPoint(Channel::Lr, step, value), held);
            return app_->text("lr.warmup") + ", " + app_->text("lr.peak");
        };
        QCOMPARE(dragPeak(302, 0.00805), "300 steps, 8e-3");
        app_->choose("stepUnit", "percent");
        QCOMPARE(dragPeak(198, 0.00595), "20 %, 6e-3");
        app_->choose("stepUnit", "epochs");
        QCOMPARE(dragPeak(377, 0.009), "3 epochs, 9e-3");
        QCOMPARE(dragPeak(625, 0.008, Qt::ShiftModifier), "5 epochs, 9e-3");
        app_->choose("stepUnit", "steps");
        dragPeak(303, 0.00807, Qt::AltModifier);
        QVERIFY(std::abs(app_->curve().duration("warmup").amount() - 303) <= 2);
        QVERIFY(app_->curve().number("peak") > 0.008);
    }

    void aHandleStopsAtWhatIsValid() {
        app_->drag(app_->handle(Channel::Momentum, "value"),
                   app_->handle(Channel::Momentum, "value") - QPoint(0, 400));
        QCOMPARE(app_->text("momentum.value"), "0.9999");
        app_->choose("lr.kind", "Trapezoid");
        app_->drag(app_->handle(Channel::Lr, "peak"), app_->handle(Channel::Lr, "peak") + QPoint(3000, 3000));
        QCOMPARE((QStringList{app_->text("lr.peak"), app_->text("lr.warmup"), app_->text("lr.decay")}),
                 (QStringList{"0", "1000 steps", "0 %"}));
    }

    void zoomingGivesFinerStepsAndEnds() {
        app_->choose("lr.kind", "Cosine");
        const QPoint peak = app_->handle(Channel::Lr, "peak");
        scroll(peak, 14);
        QVERIFY((app_->handle(Channel::Lr, "peak") - peak).manhattanLength() <= 12);
        app_->drag(app_->handle(Channel::Lr, "peak"), app_->plotPoint(Channel::Lr, 107, 0.01));
        QCOMPARE(app_->text("lr.warmup"), "107 steps");

        const QCPRange before = view().range();
        app_->drag(app_->plotPoint(Channel::Lr, 120, 0.003), app_->plotPoint(Channel::Lr, 110, 0.003));
        QVERIFY(std::abs(view().range().lower - before.lower - 10) < 0.2);
        const double values = ui::valueAxis(lane().lane())->range().size();
        scroll(peak, 3, Qt::ControlModifier);
        QVERIFY(ui::valueAxis(lane().lane())->range().size() < 0.6 * values);
        app_->click("resetZoom");
        QVERIFY(view().range().contains(0) && view().range().contains(1000));
        QVERIFY(ui::valueAxis(lane().lane())->range().contains(0));
    }

    void theKeyboardDoesItAll() {
        app_->find("lr.kind")->setFocus();
        app_->press(Qt::Key_Space);
        auto* gallery = app_->find<QListWidget>("gallery");
        QTest::keyClicks(gallery, "Poi");
        QTest::keyClick(gallery, Qt::Key_Return);
        QCOMPARE(app_->curve().kind().name, "points");

        app_->press(Qt::CTRL | Qt::Key_1);
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Tab, Qt::Key_Left, Qt::Key_Left, Qt::Key_Up}) {
            app_->press(key);
        }
        QCOMPARE(app_->text("lr.points[1]"), "430: 0.0102");
        app_->press(Qt::CTRL | Qt::Key_Right);
        app_->press(Qt::SHIFT | Qt::Key_Down);
        QCOMPARE(app_->text("lr.points[1]"), "431: 0.01");

        const std::size_t points = app_->curve().points("points").size();
        app_->press(Qt::Key_Insert);
        QCOMPARE(app_->curve().points("points").size(), points + 1);
        app_->press(Qt::SHIFT | Qt::Key_F10);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_O);
        QCOMPARE(app_->curve().points("points")[2].shape, "cosine");
        EVENTUALLY(app_->find("trainPlot")->hasFocus());
        app_->press(Qt::Key_Delete);
        QCOMPARE(app_->curve().points("points").size(), points);

        app_->press(Qt::Key_Plus);
        QVERIFY(view().zoomed());
        app_->press(Qt::Key_0);
        QVERIFY(!view().zoomed());
        app_->press(Qt::Key_Escape);
        app_->press(Qt::Key_Tab);
        QVERIFY(!app_->find("trainPlot")->hasFocus());
    }

    void aHeldKeyIsOneUndoStep() {
        const Project before = app_->plan().project;
        app_->press(Qt::CTRL | Qt::Key_1);
        app_->press(Qt::Key_Space);
        for (int repeat = 0; repeat < 5; ++repeat) {
            QTest::keyPress(app_->find("trainPlot"), Qt::Key_Up);
        }
        QTest::keyRelease(app_->find("trainPlot"), Qt::Key_Up);
        QCOMPARE(app_->text("lr.start_div"), "3.4e-3");
        app_->press(QKeySequence::Undo);
        QVERIFY(app_->plan().project == before);
    }
};

LRLAB_WINDOW_SUITE(HandlesTest)
#include "handles_test.moc"
