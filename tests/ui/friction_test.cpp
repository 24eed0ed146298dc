#include "tests/support/window_driver.h"
#include "ui/document/recent_files.h"

#include <QLineEdit>

using namespace lrlab;
using namespace lrlab::test;

/// What must not get in a user's way.
class FrictionTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aNoticeMovesNothingAndGoesWhenItIsStale() {
        WindowDriver app(
            scratch_.project(R"("steps": 100000, "lr": {"kind": "cosine", "peak": 0.1, "warmup": 1000})"));
        const auto placeOfPlot = [&] {
            return QRect(app.find("trainPlot")->mapTo(&app.window(), QPoint()),
                         app.find("trainPlot")->size());
        };
        const QRect place = placeOfPlot();
        app.choose("lr.kind", "One-cycle");
        QCOMPARE(app.text("lr.phase_ratio"), "1 %");
        QCOMPARE(app.text("banner"), "");
        app.choose("lr.kind", "Steps down");
        VERIFY_CONTAINS(app.text("banner"), "cannot keep the warm-up of 1,000 steps");
        QCOMPARE(placeOfPlot(), place);
        QVERIFY(!app.find("banner")->geometry().intersects(place));
        app.click("train");
        VERIFY_CONTAINS(app.text("banner"), "Trying the shape");
        app.type("lr.start", "0.05");
        QCOMPARE(app.text("banner"), "");
    }

    void shortcutsWorkInAField() {
        WindowDriver app(scratch_.project(shortRun));
        app.settle();
        auto* field = app.find<QLineEdit>("lr.peak");
        for (const Qt::Key key : {Qt::Key_E, Qt::Key_K, Qt::Key_D, Qt::Key_Z}) {
            // On X11 a field claims these, and the platform of the tests may not.
            QKeyEvent claim(QEvent::ShortcutOverride, key, Qt::ControlModifier);
            claim.ignore();
            QApplication::sendEvent(field, &claim);
            QVERIFY(!claim.isAccepted());
        }
        field->setFocus();
        QTest::keyClicks(field, "5");
        app.press(QKeySequence::Undo);
        QCOMPARE(field->text(), "0.1");
        app.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(app.lab().runs().front().pinned);
    }

    void aShortcutTakesWhatIsTypedAndLeavesTheFieldInHand() {
        WindowDriver app(scratch_.project(shortRun));
        app.settle();
        auto* field = app.find<QLineEdit>("lr.peak");
        field->setFocus();
        field->selectAll();
        QTest::keyClicks(field, "0.05");
        app.press(Qt::CTRL | Qt::Key_R);
        app.settle();
        QCOMPARE(app.newestRun().plan->peakRate(0), 0.05);
        QVERIFY(field->hasFocus());
        app.click("pin");
        QVERIFY(app.lab().runs().front().pinned);
    }

    void aRefusalIsScrolledIntoView() {
        WindowDriver app(scratch_.project(shortRun));
        app.window().resize(1276, 688);
        app.type("weight_decay.value", "-1");
        const QWidget* row = app.find("weight_decay.value")->parentWidget();
        QTRY_COMPARE(row->visibleRegion().boundingRect().height(), row->height());
    }

    void aPlainLaunchShowsTheWaysInAndLaterTheLastProject() {
        ui::clearRecent();
        const QString file = scratch_.project(shortRun);
        const auto launch = [] {
            auto window = std::make_unique<ui::MainWindow>(QStringList{cliPath(), "serve"}, "auto");
            window->show();
            window->resume();
            flushEvents();
            return window;
        };
        QVERIFY(launch()->findChild<QWidget*>("fromModel")->isVisible());
        WindowDriver(file).settle();
        QCOMPARE(launch()->document().path(), file);
        QVERIFY(!launch()->findChild<QWidget*>("waysIn")->isVisible());
        QFile::remove(file);
        QCOMPARE(launch()->document().path(), "");
    }

    void exportOpensOnTheFormatThatWasImported() {
        WindowDriver app(scratch_.write(
            "args.json", R"({"learning_rate": 1e-4, "lr_scheduler_type": "cosine", "max_steps": 900})"));
        app.press(Qt::CTRL | Qt::Key_E);
        VERIFY_CONTAINS(app.text("target"), "Transformers");
    }

    void aDamagedRunIsToldInPlainWords() {
        const Scratch scratch;
        const QString file = scratch.project(shortRun);
        {
            WindowDriver app(file);
            app.settle();
            app.click("pin");
        }
        scratch.write("project-runs/1/run.json", R"({"lrlab_run": 1, "title": 5})");
        const WindowDriver app(file);
        VERIFY_CONTAINS(app.text("banner"), "run.json");
        QVERIFY2(!app.text("banner").contains("json.exception") &&
                     !app.text("banner").contains("type must be"),
                 qPrintable(app.text("banner")));
    }
};

LRLAB_WINDOW_SUITE(FrictionTest)
#include "friction_test.moc"
