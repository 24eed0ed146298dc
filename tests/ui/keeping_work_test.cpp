#include "core/project/edits.h"
#include "tests/support/window_driver.h"
#include "ui/document/recent_files.h"

#include <QDir>
#include <QListView>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QSignalSpy>
#include <QStandardPaths>

using namespace lrlab;
using namespace lrlab::test;
namespace fs = std::filesystem;

namespace {

fs::path dataFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation).toStdString();
}

/// Ends the window, and leaves the user's data as a crash would have.
void crash(std::optional<WindowDriver>& app) {
    QSignalSpy written(&app->window().recovery(), &ui::Recovery::written);
    // With no signal, the copy was up to date already.
    written.wait(2000);
    const fs::path copy = dataFolder().string() + "-copy";
    fs::copy(dataFolder(), copy, fs::copy_options::recursive);
    app.reset();
    fs::remove_all(dataFolder());
    fs::rename(copy, dataFolder());
}

void trainToEnd(WindowDriver& app) {
    app.window().activateWindow();
    app.click("train");
    app.settle();
}

void commandOnOldestRun(const WindowDriver& app, const char* name) {
    auto* list = app.find<QListView>("runs");
    list->setCurrentIndex(list->model()->index(list->model()->rowCount() - 1, 0));
    list->findChild<QAction*>(name)->trigger();
}

QAction* recentEntry(WindowDriver& app, const QString& start) {
    auto* menu = app.find<QMenu>("recent");
    emit menu->aboutToShow();
    const QList<QAction*> all = menu->actions();
    const auto found =
        std::ranges::find_if(all, [&](const QAction* one) { return one->text().startsWith(start); });
    return found == all.end() ? throw std::runtime_error("no recent " + start.toStdString()) : *found;
}

QByteArray withPeak(const QString& project, const QByteArray& peak) {
    return contentsOf(project).replace("\"peak\": 0.1", "\"peak\": " + peak);
}

} // namespace

/// Crashes, other programs, other windows, closing and what is remembered.
class KeepingWorkTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void cleanup() {
        QSettings().clear();
        fs::remove_all(dataFolder());
    }

    void anUntitledProjectComesBackWithItsRuns() {
        std::optional<WindowDriver> app(std::in_place);
        app->window().findChild<QAction*>("spirals")->trigger();
        app->type("lr.peak", "0.125");
        trainToEnd(*app);
        const Project design = app->plan().project;
        const RunRecord record = app->lab().runs().front().training->record();
        QVERIFY(ui::findLeftovers().empty());
        crash(app);

        app.emplace();
        VERIFY_CONTAINS(app->text("banner"), "Your unsaved work on an untitled project is back");
        QVERIFY(app->plan().project == design && app->window().isWindowModified());
        app->answerFileDialog(scratch_.filePath("kept.json"));
        app->press(QKeySequence::Save);
        app.reset();
        QVERIFY(ui::findLeftovers().empty());
        const auto runs = runFoldersIn(scratch_.filePath("kept-runs").toStdString());
        QCOMPARE(readKeptRun(runs.begin()->second, {}).result->loss(), record.loss());
        QCOMPARE(contentsOf((runs.begin()->second / "weights.safetensors").c_str()).toStdString(),
                 record.weights);
    }

    void anUntitledProjectComesBackWithItsRangeTestAndMap() {
        std::optional<WindowDriver> app(std::in_place);
        app->window().findChild<QAction*>("spirals")->trigger();
        app->click("findRate");
        app->settle();
        app->showPage("map");
        app->type("map.across.count", "3");
        app->type("map.up.count", "2");
        app->click("runMap");
        EVENTUALLY(app->text("mapVerdict").contains("Best at") && !app->lab().work().active());
        const auto results = [&] {
            const Searches& searches = app->lab().searches();
            return searches.finding() && searches.map() && searches.map()->settledCount() == 6
                       ? Numbers{searches.finding()->suggestion.peak.value(),
                                 searches.map()->cells()[0].score()}
                       : Numbers();
        };
        const Numbers before = results();
        QCOMPARE(before.size(), 2U);
        // The second time from the copy that the first recovery made.
        for (int time = 0; time < 2; ++time) {
            crash(app);
            app.emplace();
            QCOMPARE(difference(results(), before, 1e-6), "");
        }
        app->answerFileDialog(scratch_.filePath("mapped.json"));
        app->press(QKeySequence::Save);
        app.emplace(scratch_.filePath("mapped.json"));
        QCOMPARE(difference(results(), before, 1e-6), "");
        QCOMPARE(app->lab().searches().maps().size(), 1U);
    }

    void workOnAnotherFileWaitsInTheMenuAndUndoGoesBackToTheFile() {
        const QString project = scratch_.project(shortRun);
        std::optional<WindowDriver> app(project);
        app->type("lr.peak", "0.5");
        crash(app);

        app.emplace(scratch_.write("other.json", withPeak(project, "0.2")));
        QCOMPARE(designPeak(app->plan()), 0.2);
        VERIFY_CONTAINS(app->text("banner"), "has kept your unsaved work on project.json");
        recentEntry(*app, "Unsaved work on project.json")->trigger();
        QCOMPARE(designPeak(app->plan()), 0.5);
        QCOMPARE(app->window().document().path(), project);
        app->press(QKeySequence::Undo);
        QVERIFY(designPeak(app->plan()) == 0.1 && !app->window().isWindowModified());
    }

    void recoveredWorkIsNotSavedOverAFileThatChangedMeanwhile() {
        const QString project = scratch_.project(shortRun);
        std::optional<WindowDriver> app(project);
        app->type("lr.peak", "0.5");
        crash(app);
        const QByteArray theirs = withPeak(project, "0.2");
        scratch_.write("project.json", theirs);
        app.emplace(project);
        EVENTUALLY(app->text("banner").contains("you have unsaved changes"));
        app->answerQuestion(QMessageBox::Cancel);
        app->press(QKeySequence::Save);
        QCOMPARE(designPeak(app->plan()), 0.5);
        QCOMPARE(contentsOf(project), theirs);
    }

    void aLongRunComesBackAsFarAsItCame() {
        const QString project = scratch_.project(R"("steps": 100, "lr": 0.1, "model": {"kind": "surface"})");
        // By its own account it has taken a minute over two steps.
        const QString slow =
            scratch_.script("slow", R"(echo '{"type": "hello", "protocol": 1, "device": "cpu"}'
sed -nu 's/.*"type":"table","run":\([0-9]*\),.*/{"type":"metrics","run":\1,"first":0,"seconds":60,"loss":[3,2]}/p')");
        std::optional<WindowDriver> app(std::in_place, project, QStringList{slow});
        EVENTUALLY(app->newestRun().steps() == 2);
        crash(app);
        app.emplace(project);
        QCOMPARE(app->lab().runs()[app->lab().runs().size() - 1].result->loss(), (Numbers{3, 2}));
    }

    void damagedRecoveryIsReportedAndLeftAlone() {
        const QString project = scratch_.project(shortRun);
        std::optional<WindowDriver> app(project);
        app->type("lr.peak", "0.5");
        crash(app);
        const fs::path work = ui::findLeftovers().at(0).folder / "work.json";
        fs::resize_file(work, 40);
        app.emplace();
        VERIFY_CONTAINS(app->text("banner"), "Could not bring back the unsaved work");
        QCOMPARE(fs::file_size(work), 40U);
    }

    void aChangedFileIsFollowedUnlessThereAreUnsavedEdits() {
        const QString project = scratch_.project(shortRun);
        const QByteArray second = withPeak(project, "0.2");
        const QByteArray third = withPeak(project, "0.375");
        WindowDriver app(project);
        scratch_.write("project.json", "{\"lrlab\": 1,");
        EVENTUALLY(app.text("banner").contains("can no longer be read"));
        QVERIFY(app.window().isWindowModified());
        scratch_.write("project.json", second);
        EVENTUALLY(designPeak(app.plan()) == 0.2);
        QVERIFY(!app.window().isWindowModified());

        app.type("lr.peak", "0.05");
        scratch_.write("project.json", third);
        EVENTUALLY(app.text("banner").contains("you have unsaved changes"));
        app.answerQuestion(QMessageBox::Cancel);
        app.press(QKeySequence::Save);
        QCOMPARE(contentsOf(project), third);
        app.click("acceptOffer");
        QCOMPARE(designPeak(app.plan()), 0.375);
        app.press(QKeySequence::Undo);
        QVERIFY(designPeak(app.plan()) == 0.05 && app.window().isWindowModified());

        app.press(QKeySequence::Save);
        QFile::remove(project);
        EVENTUALLY(app.text("banner").contains("moved or deleted"));
        QVERIFY(app.window().isWindowModified());
        app.press(QKeySequence::Save);
        VERIFY_CONTAINS(contentsOf(project), "0.05");
    }

    void twoWindowsKeepEachOthersRuns() {
        const QString project = scratch_.project(shortRun);
        std::optional<WindowDriver> one(project);
        trainToEnd(*one);
        const Numbers first = one->newestRun().loss();
        WindowDriver other(project);
        commandOnOldestRun(*one, "removeRun");
        one.emplace(project);
        // Each has a run that wants the number of the removed one or the next.
        for (WindowDriver* app : {&*one, &other}) {
            app->window().activateWindow();
            app->type("lr.peak", app == &other ? "0.2" : "0.3");
            trainToEnd(*app);
        }
        commandOnOldestRun(other, "pinRun");

        std::map<double, KeptRun> stored;
        for (const auto& [number, folder] : runFoldersIn(scratch_.filePath("project-runs").toStdString())) {
            const KeptRun kept = readKeptRun(folder, {});
            stored[designPeak(*kept.design)] = kept;
        }
        QCOMPARE(stored.size(), 3U);
        QVERIFY(stored.at(0.1).card.pinned && stored.at(0.1).result->loss() == first);
        QCOMPARE(stored.at(0.2).result->loss(), other.newestRun().loss());
        QCOMPARE(stored.at(0.3).result->loss(), one->newestRun().loss());
    }

    void twoWindowsKeepEachOthersChangesToACard() {
        const QString project = scratch_.write("cards.json", projectOf(shortRun).c_str());
        WindowDriver one(project);
        trainToEnd(one);
        WindowDriver other(project);
        commandOnOldestRun(one, "pinRun");
        commandOnOldestRun(other, "toggleRun");
        const RunCard card = readKeptRun(scratch_.filePath("cards-runs/1").toStdString(), {}).card;
        QVERIFY(card.pinned && !card.visible);
    }

    void closingWaitsUntilTheRunsAreStored() {
        const QString project = scratch_.write("blocked.json", projectOf(shortRun).c_str());
        const QString obstacle = scratch_.write("blocked-runs", "a file in the folder's place");
        WindowDriver app(project);
        trainToEnd(app);
        commandOnOldestRun(app, "pinRun");
        app.answerQuestion(QMessageBox::Save);
        QVERIFY(!app.window().close());
        VERIFY_CONTAINS(app.text("banner"), "The runs were not stored");
        QFile::remove(obstacle);
        app.answerQuestion(QMessageBox::Save);
        QVERIFY(app.window().close());
        QCOMPARE(runFoldersIn(obstacle.toStdString()).size(), 1U);
    }

    void closingAsksAboutARunInProgress() {
        const QString project = scratch_.project(cat(R"("steps": 10000000, "lr": 0.1, )", spiralsTask));
        std::optional<WindowDriver> app(project);
        app->click("train");
        EVENTUALLY(app->newestRun().steps() > 100);
        app->answerQuestion(QMessageBox::Cancel);
        app->press(Qt::CTRL | Qt::Key_W);
        QVERIFY(app->window().isVisible() && app->lab().work().active());
        app->answerQuestion(QMessageBox::Close);
        app->press(Qt::CTRL | Qt::Key_Q);
        QVERIFY(!app->window().isVisible());
        app.emplace(project);
        QVERIFY(app->newestRun().steps() > 100);
    }

    void filesOfFormatOneOpenWhole() {
        fs::copy("tests/cases/format-1", scratch_.filePath("old").toStdString(), fs::copy_options::recursive);
        const WindowDriver app(scratch_.filePath("old/study.json"));
        QCOMPARE(app.text("banner"), "");
        const RunEntry& kept = app.lab().runs()[app.lab().runs().size() - 1];
        QCOMPARE(kept.title, "Kept, \"first\"");
        QVERIFY(kept.pinned && kept.seeds().size() == 3 && !kept.weightsFile.empty());
        QCOMPARE(kept.result->loss().back(), 1.1363067626953125);
        QCOMPARE(kept.result->series(metric::validationLoss).size(), 4);
        QVERIFY(kept.design->project == app.plan().project);
    }

    void filesExamplesAndTheLayoutAreRemembered() {
        std::optional<WindowDriver> app(scratch_.write("a & b.json", projectOf(shortRun).c_str()));
        app->window().rememberLayout();
        app->window().findChild<QAction*>("rosenbrock")->trigger();
        app->press(Qt::Key_F9);
        app->press(Qt::CTRL | Qt::Key_J);
        app->window().resize(780, 600);
        const QSize size = app->window().size();
        app->press(Qt::CTRL | Qt::Key_W);

        app.emplace();
        app->window().rememberLayout();
        QVERIFY(app->find("log")->isVisible() && !app->find("length")->isVisible());
        QCOMPARE(app->window().height(), size.height());
        QCOMPARE(ui::startingFolder({}), scratch_.path());
        recentEntry(*app, "a && b.json")->trigger();
        QCOMPARE(app->plan().timeline.steps, 50);
        recentEntry(*app, "Example: A Race")->trigger();
        QCOMPARE(app->plan().project.model->kind().name, "surface");
    }
};

LRLAB_WINDOW_SUITE(KeepingWorkTest)
#include "keeping_work_test.moc"
