#include "core/project/project_file.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>
#include <QPlainTextEdit>

using namespace lrlab;
using namespace lrlab::test;

/// Schedules on their way into and out of the window.
class TransferTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void theExportIsForTheRealRun() {
        const QString file = scratch_.project(
            shortRun +
            R"(, "groups": [{"name": "body", "match": ["fc1.*"], "lr_scale": 0.1}, {"name": "rest", "match": ["*"]}])");
        WindowDriver app(file);
        app.press(Qt::CTRL | Qt::Key_E);
        app.type("export.steps", "90k");
        app.choose("export.stepping", "per epoch");
        VERIFY_CONTAINS(app.text("refusal"), "the steps in one of your epochs");
        app.type("export.epoch", "1000");
        app.type("export.match[0]", "encoder.*, embed[1,2].*");
        app.click("copyExport");
        const Finished wanted = cli({"export", file, "--to", "pytorch", "--steps", "90000", "--per-epoch",
                                     "--steps-per-epoch", "1000", "--match", "body=encoder.*,embed[1,2].*"});
        VERIFY_CONTAINS(wanted.out, "encoder.*");
        QCOMPARE(QApplication::clipboard()->text(), wanted.out);

        QApplication::clipboard()->clear();
        app.type("export.steps", "many");
        app.click("copyExport");
        QCOMPARE(QApplication::clipboard()->text(), "");
        app.click("closeExport");
        app.press(Qt::CTRL | Qt::Key_E);
        QCOMPARE(app.text("export.steps"), "90,000");
    }

    void aRefusalOffersTheNearestTargetOrAnApproximation() {
        WindowDriver app(scratch_.project(
            R"("steps": 500, "optimizer": {"kind": "adamw"}, "lr": {"kind": "restarts", "peak": 0.1, "period": 200})"));
        app.press(Qt::CTRL | Qt::Key_E);
        app.choose("target", "DeepSpeed");
        QVERIFY(!app.find("copyExport")->isEnabled());
        app.click("approximateExport");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("notices")->toPlainText(), "largest error");
        app.click("approximate");
        app.click("nearestTarget");
        VERIFY_CONTAINS(app.text("target"), "PyTorch");

        app.choose("target", "YAML");
        app.click("copyUsage");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "def values_at");
    }

    void aDroppedFileIsImportedOrOpened() {
        const QString project = scratch_.project(shortRun);
        WindowDriver app(project);
        app.drop("lr.peak", "tests/cases/import/arguments.yaml");
        VERIFY_CONTAINS(app.text("banner"), "Imported arguments.yaml");
        QCOMPARE((QStringList{app.text("lr.kind"), app.text("lr.peak")}), (QStringList{"Cosine", "2e-5"}));
        QVERIFY(app.window().document().path().isEmpty());

        app.type("lr.peak", "3e-5");
        app.drop("trainPlot", scratch_.write("notes.log", "just some words\n"));
        VERIFY_CONTAINS(app.text("banner"), "Could not import");
        app.answerQuestion(QMessageBox::Cancel);
        app.drop("trainPlot", project);
        QCOMPARE(app.text("lr.peak"), "3e-5");
        app.answerQuestion(QMessageBox::Discard);
        app.drop("trainPlot", project);
        QCOMPARE(app.window().document().path(), project);
    }

    void whatAFileLeavesOpenIsAsked() {
        WindowDriver app(scratch_.project(shortRun));
        app.answerDialog([&] {
            app.choose("answer", "bold-sea");
            app.click("acceptAnswer");
        });
        app.drop("trainPlot", "tests/cases/import/wandb.csv");
        QCOMPARE(app.plan().peakRate(0), 0.5);

        app.answerDialog([&] { app.type("answer", "2,500"); });
        app.drop("trainPlot",
                 scratch_.write(
                     "args.json",
                     R"({"learning_rate": 1e-4, "num_train_epochs": 3, "lr_scheduler_type": "linear"})"));
        QCOMPARE(app.plan().timeline.steps, 7500);

        app.answerFileDialog(scratch_.write("rates.csv", "LR\n0,5\n0,25\n0,1\n"));
        app.press(Qt::CTRL | Qt::Key_I);
        QCOMPARE(valuesOf(app.plan()), (Numbers{0.5, 0.25, 0.1}));
    }
};

LRLAB_WINDOW_SUITE(TransferTest)
#include "transfer_test.moc"
