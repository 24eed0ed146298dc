#include "tests/support/window_driver.h"
#include "ui/compare/result_model.h"
#include "ui/plotting/plot_image.h"

#include <QClipboard>
#include <QTableView>

using namespace lrlab;
using namespace lrlab::test;

/// Figures and tables that leave the window.
class ReportsTest : public QObject {
    Q_OBJECT

    /// Leaves two pinned runs and a current one.
    static void trainThree(WindowDriver& app) {
        for (const char* kind : {"Cosine", "Constant"}) {
            app.settle();
            app.click("pin");
            app.choose("lr.kind", kind);
        }
        app.settle();
    }

    static Finished plot(const QStringList& arguments) {
        return runProgram("env", QStringList{"-u", "DISPLAY", "-u", "QT_QPA_PLATFORM",
                                             QFileInfo(cliPath()).dir().filePath("lrlab"), "--plot"} +
                                     arguments);
    }

private slots:
    void aFigureNamesItsRunsAndHasNoEditingMarks() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        trainThree(app);
        auto& shown = *app.find<ui::Plot>("trainPlot");
        const QRect lane = shown.axisRect()->rect();
        ui::saveImage(shown, scratch.filePath("plot.svg"));
        const QString svg = contentsOf(scratch.filePath("plot.svg"));
        for (const char* name :
             {">One-cycle, peak 0.1<", ">Cosine, peak 0.1<", ">Constant 0.1<", "in loss, from Cosine"}) {
            VERIFY_CONTAINS(svg, name);
        }
        QVERIFY(!svg.contains("<circle") && !svg.contains("Current design"));
        QCOMPARE(shown.axisRect()->rect(), lane);
    }

    void theTableHoldsTheChosenRuns() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        trainThree(app);
        app.window().lab().forks().repeat(1, 3);
        app.window().lab().runs().editCard(2, [](RunCard& card) { card.visible = false; });
        app.settle();
        app.showPage("compare");
        app.chooseFromMenuOf("reportTable", "copyCsv");
        QMap<QString, QString> seeds;
        for (const auto& row : csvRows(QApplication::clipboard()->text())) {
            seeds[row["name"]] = row["seeds"] + (row["val_loss_sd"].isEmpty() ? "" : " ±");
        }
        QCOMPARE(seeds, (QMap<QString, QString>{{"One-cycle, peak 0.1", "3 ±"}, {"Constant 0.1", "1"}}));
        app.find<QTableView>("results")->selectAll();
        app.chooseFromMenuOf("reportTable", "copyMarkdown");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "| Cosine, peak 0.1 | 1 |");
        app.chooseFromMenuOf("reportTable", "copyLatex");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "Cosine, peak 0.1 & 1 &");
    }

    void allThreeAreRepeatedAtOnceAndKeepTheirNamesInView() {
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        app.window().resize(1276, 688);
        trainThree(app);
        app.showPage("compare");
        app.click("repeatRivals");
        app.settle();
        QVERIFY(std::ranges::all_of(app.lab().runs(),
                                    [](const RunEntry& entry) { return entry.seeds().size() == 5; }));
        for (int press = 0; press < 7; ++press) {
            app.click("train");
            app.settle();
        }
        QVERIFY(app.lab().runs().entry(3)->visible && !app.lab().runs().entry(4)->visible);
        app.showPage("compare");
        const auto* results = app.find<QTableView>("results");
        QVERIFY(results->columnWidth(ui::ResultModel::Name) >
                results->fontMetrics().horizontalAdvance("One-cycle, peak 0.1"));
    }

    void aProjectsFigureIsSavedWithNoDisplay() {
        const Scratch scratch;
        const QString file = scratch.project(shortRun);
        {
            WindowDriver app(file);
            trainThree(app);
            app.press(QKeySequence::Save);
        }
        const QString figure = scratch.filePath("figure.svg");
        const Finished done = plot({figure, file});
        QCOMPARE(done.err, "");
        QCOMPARE(done.code, 0);
        for (const char* name : {">One-cycle, peak 0.1<", ">Cosine, peak 0.1<", ">Constant 0.1<", ">loss<"}) {
            VERIFY_CONTAINS(contentsOf(figure), name);
        }
        for (const auto& [arguments, refusal] :
             {std::pair(QStringList{figure}, "expected a project too"),
              {{scratch.filePath("figure.bmp"), file}, ".png, .svg or .pdf"},
              {{figure, scratch.filePath("absent.json")}, "absent.json"}}) {
            const Finished refused = plot(arguments);
            QCOMPARE(refused.code, 2);
            VERIFY_CONTAINS(refused.err, refusal);
        }
    }
};

LRLAB_WINDOW_SUITE(ReportsTest)
#include "reports_test.moc"
