#include "tests/support/window_driver.h"
#include "ui/plotting/plot_parts.h"
#include "ui/tune/candidate_table.h"

#include <QMessageBox>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string untuned = cat(R"("steps": 300, "optimizer": {"kind": "adamw"}, "lr": 1e-4, )", spiralsTask);

bool hasWinner(const WindowDriver& app) { return app.text("tuneVerdict").contains("Best: "); }

} // namespace

class TunePageTest : public QObject {
    Q_OBJECT
private slots:
    void tuneAdoptAndUndo() {
        const Scratch scratch;
        WindowDriver app(scratch.project(untuned));
        EVENTUALLY(!app.lab().runs().empty() && !app.lab().work().active());
        const Project before = app.plan().project;
        const double lossBefore = app.newestRun().score().value();
        app.showPage("tune");
        app.type("tune.budget", "2");
        VERIFY_CONTAINS(app.text("tune.budget:error"), "at least 600%");
        app.type("tune.budget", "6000%");
        app.click("tune.momentum");
        app.chooseFromMenuOf("tuneRivals", "rival.sgd");
        app.click("runTune");
        EVENTUALLY(hasWinner(app));
        const Tuning& tuning = *app.lab().tunings().shown();
        QVERIFY(!tuning.record().options.varies("momentum") && app.plan().project == before);
        auto* table = app.find<ui::CandidateTable>("candidates");
        QCOMPARE(table->rowCount(), std::ssize(tuning.report().candidates));

        app.click("adoptBest");
        EVENTUALLY(!app.lab().work().active() && app.newestRun().plan->project == app.plan().project);
        QVERIFY(app.newestRun().score().value() < lossBefore / 2);
        app.press(QKeySequence::Undo);
        QVERIFY(app.plan().project == before);

        const auto rival = std::ranges::find(table->designs(), "sgd", &TuneDesign::optimizer);
        table->selectRow(static_cast<int>(rival - table->designs().begin()));
        QTest::keyClick(table, Qt::Key_Return);
        QCOMPARE(app.plan().groups[0].stages[0].kind().name, "sgd");
        QCOMPARE(app.text("banner"), "");
        app.press(QKeySequence::Undo);
        QCOMPARE(app.text("tuneRivals"), "Against SGD");

        app.showPage("design");
        app.click("splitByLayer");
        app.showPage("tune");
        QTest::keyClick(table, Qt::Key_Return);
        VERIFY_CONTAINS(app.text("banner"), "other groups");
        QCOMPARE(app.plan().groups.size(), 3U);
    }

    void aPeakSaysWhichGroupItIsFor() {
        const Scratch scratch;
        WindowDriver app(scratch.project(cat(untuned, R"(, "groups": [{"name": "body", "match": ["fc1.*"], )",
                                             R"("lr_scale": 0.1}, {"name": "head", "match": ["*"]}])")));
        app.showPage("tune");
        app.type("tune.budget", "3000%");
        app.click("runTune");
        EVENTUALLY(hasWinner(app));
        VERIFY_CONTAINS(app.find<ui::CandidateTable>("candidates")->item(0, 1)->text(), " for head");
        QCOMPARE(ui::stepAxis(app.find<ui::Plot>("peakPlot")->axisRect())->label(), "peak rate for head");
        app.showPage("map");
        app.click("runMap");
        EVENTUALLY(ui::stepAxis(app.find<ui::Plot>("mapPlot")->axisRect())->label() == "Peak rate for head");
    }

    void aStoppedTuningIsKeptAndGoesOnAfterARestart() {
        const Scratch scratch;
        const QString project = scratch.project(replaceAll(untuned, "300", "3000"));
        {
            WindowDriver app(project);
            app.showPage("tune");
            app.type("tune.budget", "6000%");
            app.click("runTune");
            EVENTUALLY(!app.lab().tunings().shown()->record().outcomes.empty());
            app.click("stop");
            EVENTUALLY(app.text("runTune") == "Continue");
        }
        WindowDriver app(project);
        app.showPage("tune");
        QVERIFY(!app.lab().tunings().shown()->record().outcomes.empty());
        QCOMPARE(app.text("runTune"), "Continue");
        app.click("runTune");
        EVENTUALLY(hasWinner(app));
        QCOMPARE(app.lab().tunings().shown()->report().reason,
                 cli({"tune", project, "--budget", "6000%"}).json()["reason"].toString().toStdString());
        app.answerQuestion(QMessageBox::Discard);
        app.click("tuningsRemove");
        QVERIFY(!app.lab().tunings().shown() && !QFile::exists(scratch.filePath("project-runs/tune-1")));
    }
};

LRLAB_WINDOW_SUITE(TunePageTest)
#include "tune_page_test.moc"
