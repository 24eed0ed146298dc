#include "tests/support/window_driver.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>

using namespace lrlab;
using namespace lrlab::test;

/// Runs, range tests and maps belong to their project, and go on after a restart.
class BelongingTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    QString at(const QString& name) const { return scratch_->filePath(name); }
    static std::ptrdiff_t keptIn(const WindowDriver& app) {
        return std::ranges::count(app.lab().runs(), false, &RunEntry::current);
    }
    QString withOneRun(const QString& name, const std::string& members = shortRun) const {
        const QString project = scratch_->write(name, QByteArray::fromStdString(projectOf(members)));
        WindowDriver app(project);
        app.settle();
        app.click("train");
        app.settle();
        return project;
    }

private slots:
    void init() { scratch_.emplace(); }

    void aStoppedRunGoesOnToTheSameEnd() {
        const QString project = scratch_->project(
            cat(R"("steps": 1000000, "lr": {"kind": "cosine", "peak": 0.1}, )", spiralsTask));
        Step stoppedAt = 0;
        {
            WindowDriver app(project);
            app.click("train");
            EVENTUALLY(!app.lab().runs().empty() && app.newestRun().steps() > 0);
            app.answerQuestion(QMessageBox::Close);
            QVERIFY(app.window().close());
            stoppedAt = app.newestRun().steps();
        }
        WindowDriver app(project);
        VERIFY_CONTAINS(app.text("hint"), "To continue run #1");
        auto* list = app.find<QListView>("runs");
        list->setCurrentIndex(list->model()->index(0, 0));
        list->findChild<QAction*>("continueRun")->trigger();
        QCOMPARE(app.newestRun().inheritedSteps, stoppedAt);
        EVENTUALLY(app.newestRun().steps() > stoppedAt);
        app.click("stop");
        app.settle();
        const QString steps = QString::number(app.newestRun().steps());
        cli({"train", project, "--stop-at", steps, "--out", at("whole")});
        QVERIFY(contentsOf(at("project-runs/1/weights.safetensors")) ==
                contentsOf(at("whole/weights.safetensors")));
        QCOMPARE(column(csvRows(contentsOf(at("project-runs/1/metrics.csv"))), "loss"),
                 column(csvRows(contentsOf(at("whole/metrics.csv"))), "loss"));
        QVERIFY(app.lab().runs().size() == 1 && !QFile::exists(at("project-runs/2")));
    }

    void rangeTestsAndMapsComeBackAndAMapGoesOn() {
        const QString project = scratch_->project(shortRun);
        QString verdict;
        Numbers scores;
        {
            WindowDriver app(project);
            app.click("findRate");
            app.settle();
            verdict = app.text("verdict");
            app.showPage("map");
            for (const char* count : {"2", "3"}) {
                app.type("map.across.count", count);
                app.type("map.up.count", "2");
                app.click("runMap");
                app.settle();
            }
            std::ranges::transform(app.lab().searches().map()->cells(), std::back_inserter(scores),
                                   &MapCell::loss);
        }
        // As if it had been stopped with two cells left.
        const QList<QByteArray> rows = contentsOf(at("project-runs/map-2/sweep.csv")).split('\n');
        scratch_->write("project-runs/map-2/sweep.csv", rows.mid(0, 5).join('\n') + '\n');

        WindowDriver app(project);
        app.showPage("range finder");
        QCOMPARE(app.text("verdict"), verdict);
        app.showPage("map");
        const LossMap& map = *app.lab().searches().map();
        QVERIFY(map.settledCount() == 4 && !map.cells()[0].curve.values.empty() &&
                app.lab().searches().maps().size() == 2);
        QCOMPARE(app.text("runMap"), "Continue");
        app.click("runMap");
        app.settle();
        QCOMPARE(map.cells().back().loss, scores.back());
        QCOMPARE(contentsOf(at("project-runs/map-2/sweep.csv")).count('\n'), 7);
        app.answerQuestion(QMessageBox::Discard);
        app.click("mapsRemove");
        QVERIFY(app.lab().searches().map()->cells().size() == 4 && !QFile::exists(at("project-runs/map-2")));
    }

    void runsFollowARenameOrALinkAndNotACopy() {
        const QString first = withOneRun("first.json");
        QFile::copy(first, at("copy.json"));
        QCOMPARE(keptIn(WindowDriver(at("copy.json"))), 0);
        QFile::rename(first, at("second.json"));
        // Another project takes the old name before the renamed one is opened.
        scratch_->write("first.json", QByteArray::fromStdString(projectOf(shortRun + R"(, "seed": 7)")));
        QCOMPARE(keptIn(WindowDriver(first)), 0);
        QFile::rename(at("second.json"), at("third.json"));
        QCOMPARE(keptIn(WindowDriver(at("third.json"))), 1);
        QDir().mkdir(at("links"));
        QFile::link(at("third.json"), at("links/link.json"));
        QCOMPARE(keptIn(WindowDriver(at("links/link.json"))), 1);
        QVERIFY(QFile::exists(at("third-runs/1/run.json")));
    }

    void runsDoNotDriftIntoAnotherProject() {
        const QString other = withOneRun("other.json");
        {
            WindowDriver app;
            app.window().findChild<QAction*>("spirals")->trigger();
            app.click("train");
            app.settle();
            app.answerFileDialog(scratch_->project(shortRun));
            app.press(QKeySequence::Open);
            QCOMPARE(keptIn(app), 0);
            QFile::remove(other);
            app.answerFileDialog(other);
            app.press(QKeySequence("Ctrl+Shift+S"));
            VERIFY_CONTAINS(app.text("banner"), "other-earlier-1-runs");
        }
        QCOMPARE(keptIn(WindowDriver(other)), 0);
        QVERIFY(QFile::exists(at("other-earlier-1-runs/1/run.json")));
    }

    void reopeningTrainsNoDuplicate() {
        const QString table = scratch_->write("d.csv", "a,y\n1.5,u\n2.5,v\n0.5,u\n3.5,v\n1.1,u\n");
        const QString project =
            withOneRun("own.json", cat(R"("data": {"source": "csv", "path": ")", table.toStdString(),
                                       R"("}, "model": {"kind": "mlp"}, "steps": 9, "lr": 0.1)"));
        // As Save writes it.
        scratch_->write("own.json", contentsOf(project).replace(table.toUtf8(), "./d.csv"));
        const WindowDriver app(project);
        EVENTUALLY(!app.plan().awaitsDescription);
        app.settle();
        QVERIFY(app.lab().runs().size() == 1 && app.lab().runs().runOfDesign() == 1);
    }

    void aMapDoesNotGoOnOverDataThatChangedMeanwhile() {
        const QByteArray rows = "a,y\n1.5,u\n2.5,v\n0.5,u\n3.5,v\n1.1,u\n";
        const QString table = scratch_->write("d.csv", rows);
        WindowDriver app(
            scratch_->project(cat(R"("data": {"source": "csv", "path": ")", table.toStdString(),
                                  R"("}, "model": {"kind": "mlp"}, "steps": 100000, "lr": 0.1)")));
        EVENTUALLY(!app.plan().awaitsDescription);
        app.settle();
        app.showPage("map");
        app.click("runMap");
        EVENTUALLY(app.lab().searches().map()->settledCount() > 0);
        app.click("runMap");
        app.settle();
        const auto settled = app.lab().searches().map()->settledCount();
        scratch_->write("d.csv", QByteArray(rows).replace("1.5", "99.5"));
        app.type("map.across.count", "3");
        app.click("finishMap");
        app.settle();
        VERIFY_CONTAINS(app.text("banner"), "d.csv has changed since it was read");
        QCOMPARE(app.lab().searches().map()->settledCount(), settled);
        // It was given by its whole path, and can still move with the project.
        VERIFY_CONTAINS(contentsOf(at("project-runs/map-1/project.json")), R"("path": "../../d.csv")");
    }

    void aRunOfFormatOneOpensWithItsReading() {
        std::filesystem::copy("tests/cases/format-1/table", scratch_->path().toStdString(),
                              std::filesystem::copy_options::recursive);
        const WindowDriver app(at("sales.json"));
        const RunResult& kept = *app.lab().runs().entry(1)->result;
        QVERIFY(kept.steps() == 30 && kept.plan->project.data->text("dates") == "text" &&
                kept.plan->taskInfo.data.input == Shape{19});
    }

    void nothingIsSavedOverTheData() {
        const QByteArray rows = "a,y\n1.5,u\n2.5,v\n0.5,u\n";
        const QString table = scratch_->write("d.json", rows);
        WindowDriver app(
            scratch_->project(R"("data": {"source": "csv", "path": "d.json"}, "steps": 9, "lr": 0.1)"));
        QString said;
        // The file dialog is told yes until it has been refused, and is then cancelled.
        QTimer answers;
        connect(&answers, &QTimer::timeout, this, [&] {
            if (auto* refusal = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                said = refusal->text();
                refusal->accept();
            } else if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->setOption(QFileDialog::DontConfirmOverwrite);
                // A file that is selected in the list would count in place of the name.
                dialog->findChild<QListView*>("listView")->clearSelection();
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(table);
                QMetaObject::invokeMethod(dialog, said.isEmpty() ? "accept" : "reject");
            }
        });
        answers.start(20);
        app.press(QKeySequence("Ctrl+Shift+S"));
        VERIFY_CONTAINS(said, "is the project's data");
        QCOMPARE(contentsOf(table), rows);
    }
};

LRLAB_WINDOW_SUITE(BelongingTest)
#include "belonging_test.moc"
