#include "core/project/edits.h"
#include "tests/support/window_driver.h"

#include <QAction>
#include <QComboBox>
#include <QListView>

using namespace lrlab;
using namespace lrlab::test;

/// What the panels offer beyond the main job.
class PanelsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aRunIsHiddenBroughtBackAndRemoved() {
        WindowDriver app(scratch_.project(shortRun));
        for (const char* peak : {"0.2", "0.3"}) {
            app.type("lr.peak", peak);
            app.click("train");
            EVENTUALLY(app.newestRun().done());
        }
        EVENTUALLY(app.drawnPeaks(3).size() == 2);
        auto* list = app.find<QListView>("runs");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(1, 0)).topLeft() + QPoint(14, 16));
        QCOMPARE(app.drawnPeaks(3).size(), 1U);
        list->findChild<QAction*>("restoreDesign")->trigger();
        QCOMPARE(designPeak(app.plan()), 0.2);
        list->setFocus();
        app.press(QKeySequence::Delete);
        QCOMPARE(app.lab().runs().size(), 1U);
        QCOMPARE(designPeak(*app.newestRun().plan), 0.3);
    }

    void everyModelAndOptimizerTrainsFromTheForm() {
        WindowDriver app(scratch_.project(
            R"("steps": 2, "lr": 1e-4, "data": {"source": "fashion-mnist", "batch_size": 8, "classes": [0, 1]})"));
        for (const Kind* model : modelKinds()) {
            // These need the user's files, and have suites of their own.
            if (model->name == "transformer" || model->name == "python") {
                continue;
            }
            app.choose("model.kind", model->label.c_str());
            for (const Kind* optimizer : optimizerKinds()) {
                app.choose("optimizer.kind", optimizer->label.c_str());
                const bool splits = optimizerKind(Spec(*optimizer)).traits.onlyMatrices;
                if (splits && !app.plan().project.data) {
                    VERIFY_CONTAINS(app.text("optimizer.kind:error"), "only matrices");
                    continue;
                }
                VERIFY_CONTAINS(app.text("optimizer.:rule"),
                                optimizerKind(Spec(*optimizer)).traits.rule.back().c_str());
                app.click("train");
                EVENTUALLY(app.newestRun().done());
                QVERIFY(app.newestRun().status == RunStatus::Finished);
                QCOMPARE(app.newestRun().plan->task.value().model.kind().name, model->name);
                QCOMPARE(app.newestRun().plan->groups[0].stages[0].kind().name, optimizer->name);
                if (splits) {
                    app.press(QKeySequence::Undo);
                }
            }
        }
    }

    void moreSettingsReachTheProject() {
        WindowDriver app(scratch_.project(shortRun));
        app.click("moreSettings");
        app.type("accumulate", "4");
        app.type("clip_norm", "0.5");
        QCOMPARE(app.plan().task.value().accumulate, 4);
        QVERIFY(app.plan().task.value().clipNorm == 0.5);
        app.type("clip_norm", "");
        QVERIFY(!app.plan().task.value().clipNorm);
    }

    void everyExampleIsInTheMenu() {
        WindowDriver app(scratch_.project(shortRun));
        for (const QFileInfo& example : QDir("resources/examples").entryInfoList(QDir::Files)) {
            const Project before = app.plan().project;
            auto* action = app.window().findChild<QAction*>(example.baseName());
            QVERIFY2(action, qPrintable(example.baseName()));
            action->trigger();
            QVERIFY(app.plan().project != before);
            QCOMPARE(app.text("banner"), "");
        }
    }

    void anotherDeviceTakesANewEngine() {
        WindowDriver app(scratch_.project(shortRun));
        EVENTUALLY(app.lab().work().hello().has_value() && app.find("device")->isEnabled() &&
                   !app.lab().work().active());
        const qint64 first = app.lab().engines().processId("auto");
        app.chooseFromMenuOf("device", "train on cpu");
        EVENTUALLY(app.lab().engines().helloOf("cpu") != nullptr);
        QVERIFY(first > 0 && app.lab().engines().processId("auto") == 0);
        QCOMPARE(app.lab().work().hello().value().device, "cpu");
        QCOMPARE(app.text("device"), "CPU");
    }
};

LRLAB_WINDOW_SUITE(PanelsTest)
#include "panels_test.moc"
