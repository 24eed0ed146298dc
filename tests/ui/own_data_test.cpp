#include "core/project/project_file.h"
#include "tests/support/own_tasks.h"
#include "tests/support/window_driver.h"

#include <QDir>
#include <QListWidget>
#include <QTableWidget>

using namespace lrlab;
using namespace lrlab::test;

namespace {

bool isRead(const WindowDriver& app) { return app.find("useData")->isEnabled(); }

bool hasTrainedDesign(const WindowDriver& app) {
    return !app.lab().work().active() && !app.lab().runs().empty() &&
           app.newestRun().plan->project == app.plan().project &&
           app.newestRun().status == RunStatus::Finished;
}

} // namespace

class OwnDataTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aDroppedTableIsPreviewedCorrectedAndTrained() {
        WindowDriver app;
        const Project starter = app.plan().project;
        app.drop("trainPlot", scratch_.write("plants.csv", plantTable()));
        EVENTUALLY(isRead(app));
        QCOMPARE(app.text("dataSummary"), "200 rows · 4 inputs · 2 classes");
        VERIFY_CONTAINS(app.text("dataClasses"), "oak (");
        app.choose("column plot", "Category");
        EVENTUALLY(isRead(app) && app.text("dataSummary").contains("10 inputs"));
        app.choose("column plot", "Leave out");
        EVENTUALLY(isRead(app) && app.text("dataSummary").contains("3 inputs"));
        app.click("useData");
        QCOMPARE(app.plan().project.data->texts("ignore"), Strings{"plot"});
        VERIFY_CONTAINS(app.text("banner"), "An epoch is only 2 steps");
        EVENTUALLY(hasTrainedDesign(app));
        QVERIFY(app.newestRun().finalValue(metric::accuracy).value() > 0.9);

        app.click("previewData");
        EVENTUALLY(isRead(app));
        app.choose("own.target", "plot");
        EVENTUALLY(isRead(app) && app.text("column plot") == "Target");
        app.choose("column height", "Target");
        EVENTUALLY(isRead(app) && app.text("dataSummary").contains("1 number to predict"));
        app.click("useData");
        QVERIFY(!app.plan().project.data->find("scale_target"));
        EVENTUALLY(hasTrainedDesign(app));
        QVERIFY(std::isnan(app.newestRun().finalValue(metric::accuracy).value()));
        app.press(QKeySequence::Undo);
        app.press(QKeySequence::Undo);
        QVERIFY(app.plan().project == starter);
    }

    void aDamagedTableIsExplainedAndChangesNothing() {
        WindowDriver app(scratch_.project(shortRun));
        const Project before = app.plan().project;
        app.choose("data.kind", "Table");
        app.type("own.path", scratch_.write("cut.csv", plantTable() + "3,17"));
        EVENTUALLY(app.text("dataState").contains("line 202"));
        QVERIFY(!isRead(app));
        app.click("cancelData");
        QVERIFY(app.plan().project == before);
        QCOMPARE(app.text("data.kind"), "Spirals");
    }

    void aRefusedTableStillShowsItsColumns() {
        WindowDriver app(scratch_.write("typo.csv", plantTable() + "3o,17.5,sand,fern\n3,17.5,sand,\n"));
        EVENTUALLY(app.text("dataState").contains("line 203"));
        QCOMPARE(app.text("column kind"), "Target");
        QVERIFY(app.find("own.skip_unlabelled")->isVisible());
        scratch_.write("typo.csv", plantTable() + "3o,17.5,sand,fern\n");
        app.click("readAgain");
        EVENTUALLY(app.text("dataState").contains("got \"3o\""));
        app.choose("column plot", "Leave out");
        EVENTUALLY(isRead(app));
        QCOMPARE(app.text("dataSummary"), "201 rows · 3 inputs · 2 classes");
    }

    void changedDataOutdatesTheRunAndTheMap() {
        scratch_.write("changing.csv", plantTable());
        WindowDriver app(scratch_.project(R"("steps": 40, "lr": 0.1, "model": {"kind": "mlp"},
            "data": {"source": "csv", "path": "changing.csv"})"));
        EVENTUALLY(hasTrainedDesign(app));
        const Numbers before = app.newestRun().loss();
        app.showPage("map");
        app.type("map.across.count", "2");
        app.type("map.up.count", "2");
        app.click("runMap");
        EVENTUALLY(app.lab().searches().map()->allSettled() && !app.find("runMap")->isEnabled());
        scratch_.write("changing.csv", plantTable().replace("sand,oak", "clay,oak"));
        app.click("reloadOwn");
        EVENTUALLY(hasTrainedDesign(app) && app.newestRun().loss() != before);
        EVENTUALLY(app.find("runMap")->isEnabled());
    }

    void imagesShowSamples() {
        for (const auto& [name, colour] : {std::pair("red", Qt::red), std::pair("blue", Qt::blue)}) {
            QVERIFY(QDir(scratch_.path()).mkpath(QString("pictures/") + name));
            QImage image(8, 8, QImage::Format_RGB32);
            image.fill(colour);
            for (int i = 0; i < 5; ++i) {
                QVERIFY(image.save(scratch_.filePath(QString("pictures/%1/%2.png").arg(name).arg(i))));
            }
        }
        WindowDriver app(scratch_.filePath("pictures"));
        EVENTUALLY(isRead(app));
        QCOMPARE(app.text("dataSummary"), "10 images of 8 × 8 · 2 classes");
        const QListWidgetItem* sample =
            app.find<QListWidget>("dataSamples")->findItems("red", Qt::MatchExactly).at(0);
        QCOMPARE(sample->icon().pixmap(16).toImage().pixelColor(8, 8), QColor(Qt::red));
        app.click("useData");
        EVENTUALLY(hasTrainedDesign(app));
    }

    void aTextBringsTheTransformer() {
        WindowDriver app(scratch_.project(shortRun));
        app.drop("trainPlot",
                 scratch_.write(
                     "book.txt",
                     QByteArray("It was the best of rates, it was the worst of rates.\n").repeated(60)));
        EVENTUALLY(isRead(app));
        app.click("useData");
        QCOMPARE(app.plan().project.model->kind().name, "transformer");
        app.choose("data.kind", "Spirals");
        QCOMPARE(app.plan().project.model->kind().name, "mlp");
    }

    void anOpenedProjectLearnsOfItsDataWithoutAnEdit() {
        scratch_.write("plants.csv", plantTable());
        const QString file = scratch_.project(R"("epochs": 2, "lr": 0.1, "model": {"kind": "mlp"},
            "data": {"source": "csv", "path": "plants.csv", "batch_size": 16, "ignore": ["plot"]})");
        WindowDriver app(file);
        EVENTUALLY(hasTrainedDesign(app));
        QCOMPARE(app.plan().timeline.steps, 20);
        QVERIFY(!app.window().document().modified());
        app.type("lr.value", "0.2");
        scratch_.write("plants.csv", plantTable(400));
        app.click("reloadOwn");
        EVENTUALLY(app.plan().timeline.steps == 40);
        app.press(QKeySequence::Undo);
        QCOMPARE(app.plan().timeline.steps, 40);
        QVERIFY(!app.window().document().modified());

        app.press(QKeySequence::Save);
        QVERIFY(QFile::remove(scratch_.filePath("plants.csv")));
        WindowDriver elsewhere(file);
        QCOMPARE(elsewhere.plan().timeline.steps, 40);
        EVENTUALLY(elsewhere.text("banner").contains("plants.csv") && !elsewhere.lab().work().active());
        EVENTUALLY(elsewhere.text("acceptOffer").startsWith("Locate"));
        elsewhere.click("acceptOffer");
        elsewhere.type("own.path", scratch_.write("moved/plants.csv", plantTable()));
        EVENTUALLY(isRead(elsewhere));
        QCOMPARE(elsewhere.text("column plot"), "Leave out");
    }

    void aProjectMovesWithTheDataInItsFolder() {
        const Scratch scratch;
        const QString file = scratch.write("first/project.json", contentsOf(scratch.project(shortRun)));
        const auto saveWith = [&](const QString& table) {
            WindowDriver app(file);
            app.drop("trainPlot", scratch.write(table, plantTable()));
            EVENTUALLY(isRead(app));
            app.click("useData");
            app.press(QKeySequence::Save);
        };
        const auto written = [&] { return readProject(file.toStdString()).project.data->text("path"); };
        saveWith("plants.csv");
        QCOMPARE(written(), scratch.filePath("plants.csv").toStdString());
        saveWith("first/data/plants.csv");
        QCOMPARE(written(), "data/plants.csv");

        QVERIFY(QDir().rename(scratch.filePath("first"), scratch.filePath("second")));
        WindowDriver app(scratch.filePath("second/project.json"));
        app.click("train");
        EVENTUALLY(hasTrainedDesign(app));
    }

    void readingShowsProgressAndCanBeStopped() {
        const QString cancelled = scratch_.filePath("cancelled");
        const QString engine = scratch_.script(
            "slow",
            QByteArray(
                "echo '{\"type\": \"hello\", \"protocol\": 1, \"device\": \"cpu\"}'\n"
                "while read -r line; do run=${line#*'\"run\":'}; case $line in\n"
                "  *inspect*) echo '{\"type\": \"loading\", \"share\": 0.4, \"run\": '${run%%,*}'}' ;;\n"
                "  *cancel*) touch ") +
                cancelled.toUtf8() + " ;;\nesac; done");
        WindowDriver app(scratch_.write("plants.csv", plantTable()), {engine});
        EVENTUALLY(app.find("dataProgress")->property("value") == 40);
        app.click("stopReading");
        EVENTUALLY(QFile::exists(cancelled));
        QVERIFY(!isRead(app) && !app.lab().work().active());
    }
};

LRLAB_WINDOW_SUITE(OwnDataTest)
#include "own_data_test.moc"
