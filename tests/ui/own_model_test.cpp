#include "tests/support/own_tasks.h"
#include "tests/support/window_driver.h"
#include "ui/engines/log_panel.h"
#include "ui/runs/run_model.h"

#include <QListView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSettings>
#include <QTreeWidget>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string scriptDesign =
    cat(R"("epochs": 4, "lr": {"kind": "one_cycle", "peak": 0.3}, )", scriptModel);

QString logOf(const WindowDriver& app) { return app.find<QPlainTextEdit>("log")->toPlainText(); }

/// In the dialog that is open.
void runScript(WindowDriver& app) {
    app.type("python.interpreter", pythonPath());
    app.click("runScript");
    EVENTUALLY(!QApplication::activeModalWidget() || app.find("runScript")->isEnabled());
}

void train(WindowDriver& app) {
    EVENTUALLY(!app.lab().work().active());
    const RunId before = app.lab().runs().empty() ? 0 : app.newestRun().id;
    app.click("train");
    EVENTUALLY(!app.lab().work().active() && !app.lab().runs().empty() && !app.lab().runs().current() &&
               app.newestRun().id != before);
    QCOMPARE(app.newestRun().status.value(), RunStatus::Finished);
}

} // namespace

class OwnModelTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { QSettings().clear(); }

    void openingRunsNothingAndAYesMakesItAModelLikeAnyOther() {
        const Scratch scratch;
        scratch.write("model.py", modelScript());
        WindowDriver app(scratch.project(scriptDesign));
        VERIFY_CONTAINS(app.text("banner"), "Nothing of it has been run");
        app.type("lr.peak", "0.2");
        app.click("train");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("scriptCode")->toPlainText(), "building the model");
        app.type("python.function", "task");
        app.click("cancelScript");
        app.showPage("map");
        app.click("runMap");
        EVENTUALLY(app.lab().work().hello().has_value());
        QVERIFY(app.lab().engines().script().path.empty() && !QFile::exists(scratch.filePath("ran")));

        app.click("chooseScript");
        runScript(app);
        QCOMPARE(app.plan().timeline.steps, 64);
        QCOMPARE(app.cell(0, ui::GroupColumn::Layers), "1, 3");
        QCOMPARE(app.find<QTreeWidget>("fixed")->topLevelItem(0)->child(0)->text(0), "0.weight");
        EVENTUALLY(logOf(app).contains("building the model") && app.find("log")->isVisible());

        app.click("splitByLayer");
        train(app);
        const Numbers trunk = app.newestRun().loss();
        app.chooseFromPlotMenu(app.lossPoint(32), "Linear Cooldown");
        EVENTUALLY(!app.lab().work().active() && app.lab().runs().front().forkedAt > 0);
        QCOMPARE(app.newestRun().loss()[app.lab().runs().front().forkedAt],
                 trunk[app.lab().runs().front().forkedAt]);
        QCOMPARE(app.newestRun().inexact, "");

        app.click("findRate");
        EVENTUALLY(app.lab().searches().finder()->done());
        QVERIFY(app.lab().searches().finder()->suggestion().peak.has_value());
        app.showPage("map");
        app.type("map.across.count", "2");
        app.type("map.up.count", "2");
        VERIFY_CONTAINS(app.text("mapVerdict"), "This map is 4 runs of about");
        app.click("runMap");
        EVENTUALLY(app.lab().searches().map()->allSettled());

        // A built-in model takes the built-in engine again.
        app.choose("model.kind", "MLP");
        EVENTUALLY(!app.lab().work().active() && app.lab().engines().script().path.empty());
    }

    void anExceptionShowsItsTracebackAndAMendedScriptRuns() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        const Project before = app.plan().project;
        app.drop("trainPlot", scratch.write("model.py", modelScript("raise KeyError('labels')")));
        runScript(app);
        VERIFY_CONTAINS(app.text("scriptState"), "KeyError");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("scriptCode")->toPlainText(), "line 11, in task");
        QVERIFY(app.plan().project == before);

        scratch.write("model.py", modelScript("validation = [(x[:, :3], x[:, 0].long())]"));
        runScript(app);
        QVERIFY(isScript(app.plan().project.model));
        app.click("train");
        EVENTUALLY(logOf(app).contains("shapes cannot be multiplied") && !app.lab().work().active());
        scratch.write("model.py", modelScript());
        app.click("reloadOwn");
        train(app);
    }

    void aSlowModelGetsEstimatesAndTheQuickSweepFirst() {
        const Scratch scratch;
        scratch.write("model.py", modelScript("model.register_forward_hook(lambda *_: time.sleep(0.04))"));
        WindowDriver app(scratch.project(replaceAll(scriptDesign, "\"epochs\": 4", "\"epochs\": 40")));
        app.click("acceptOffer");
        runScript(app);
        VERIFY_CONTAINS(app.text("own:summary"), "so a run takes about");
        QVERIFY(app.lab().runs().empty());
        app.showPage("range finder");
        VERIFY_CONTAINS(app.text("verdict"), "one quick sweep comes first");
        app.type("finder.end", "100");
        app.click("findRate");
        EVENTUALLY(app.lab().searches().finder()->done());
        QCOMPARE(app.lab().searches().finder()->sweeps().size(), 1U);
        QVERIFY(app.lab().searches().finder()->report().trials.empty());
        EVENTUALLY(app.text("confirmRate").startsWith("Confirm (about"));
    }

    void aYesHoldsUntilAnotherProjectIsOpened() {
        const Scratch scratch;
        scratch.write("model.py", modelScript());
        const QString file = scratch.project(scriptDesign);
        WindowDriver app(file);
        app.click("train");
        runScript(app);
        EVENTUALLY(!app.lab().work().active() && !app.lab().runs().empty() &&
                   !app.lab().runs().front().current);
        app.press(QKeySequence::Save);
        QVERIFY(QFile::remove(scratch.filePath("ran")));
        app.drop("trainPlot", file);
        EVENTUALLY(app.text("banner").contains("Nothing of it has been run"));
        app.type("lr.peak", "0.1");
        QVERIFY(app.lab().engines().script().path.empty() && !app.lab().work().active());
        QVERIFY(!QFile::exists(scratch.filePath("ran")));
    }

    void trainTakesAnEditedScript() {
        const Scratch scratch;
        scratch.write("model.py", modelScript());
        WindowDriver app(scratch.project(scriptDesign));
        app.click("acceptOffer");
        runScript(app);
        train(app);
        const RunEntry before = app.lab().runs().front();
        scratch.write("model.py", modelScript("model[3].bias.data += torch.tensor([5.0, 0])"));
        train(app);
        QVERIFY(app.newestRun().loss().front() > before.result->loss().front() + 0.5);
        QVERIFY(app.lab().runs().isOutdated(*before.result->plan) &&
                !app.lab().runs().isOutdated(*app.newestRun().plan));
        const QAbstractItemModel* cards = app.find<QListView>("runs")->model();
        VERIFY_CONTAINS(cards->index(cards->rowCount() - 1, 0).data(ui::RunModel::SetupRole).toString(),
                        "older file");
    }

    void aLargeModelsSizesFitTheirColumn() {
        WindowDriver app("resources/python/examples/resnet18.json");
        QCOMPARE(app.cell(0, ui::GroupColumn::Size), "683,072");
        QCOMPARE(app.cell(1, ui::GroupColumn::Size), "10.5 M");
        VERIFY_CONTAINS(app.cellIndex(1, ui::GroupColumn::Size).data(Qt::ToolTipRole).toString(),
                        "10,493,440");
    }

    void theLogFollowsItsEndUntilItIsScrolled() {
        ui::LogPanel log;
        log.show();
        auto* view = log.findChild<QPlainTextEdit*>();
        QScrollBar* bar = view->verticalScrollBar();
        log.append(QString("line\n").repeated(50) + QString(900, 'x') + "\n10%\r100%");
        QTRY_VERIFY(view->toPlainText().endsWith("x\n100%") && view->horizontalScrollBar()->isVisible());
        QTRY_VERIFY(bar->value() > 0 && bar->value() == bar->maximum());
        bar->triggerAction(QScrollBar::SliderToMinimum);
        log.append("\nmore");
        QTRY_VERIFY(view->toPlainText().endsWith("more"));
        QCOMPARE(bar->value(), 0);
    }

    void aMissingInterpreterIsNamed() {
        const Scratch scratch;
        WindowDriver app(scratch.write("model.py", modelScript()));
        app.type("python.interpreter", scratch.filePath("no such python"));
        app.click("runScript");
        EVENTUALLY(app.text("scriptState").contains("no such python"));
        app.click("cancelScript");
        EVENTUALLY(app.lab().work().hello().has_value());
        QCOMPARE(app.text("banner"), "");
    }

    void aNewModelIsToldThatThePeakIsNotItsOwn() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        app.press(Qt::CTRL | Qt::Key_M);
        app.type("python.script", scratch.write("model.py", modelScript()));
        runScript(app);
        VERIFY_CONTAINS(app.text("banner"),
                        "The peak of 0.1 and the momentum were chosen for the last model");
    }

    void theExampleInTheDialogRuns() {
        WindowDriver app("resources/examples/scripts/own_model.py");
        runScript(app);
        QCOMPARE(app.plan().timeline.steps, 128);
        train(app);
    }
};

LRLAB_WINDOW_SUITE(OwnModelTest)
#include "own_model_test.moc"
