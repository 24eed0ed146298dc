#include "core/forecast/outlook.h"
#include "tests/support/bowl_losses.h"
#include "tests/support/event_records.h"
#include "tests/support/window_driver.h"

#include <QLineEdit>
#include <QTreeWidget>

using namespace lrlab;
using namespace lrlab::test;

class ForecastsTest : public QObject {
    Q_OBJECT

    static constexpr const char* design =
        R"("steps": 8000, "lr": {"kind": "cosine", "peak": 1e-3, "warmup": 100})";

    static std::string cooledLog() {
        return bowlLog(
            *planOf(R"("steps": 4000, "lr": {"kind": "wsd", "peak": 1e-3, "warmup": 100, "decay": 800})"),
            50);
    }
    static ResultPtr forecastIn(const WindowDriver& app) { return app.lab().forecaster().forecast().result; }
    static Estimate endIn(const WindowDriver& app) { return lastEstimateOf(*forecastIn(app)); }
    static void tick(const WindowDriver& app, Qt::CheckState state) {
        app.find<QTreeWidget>("forecastSources")->topLevelItem(0)->setCheckState(0, state);
    }

private slots:
    void itFollowsADragAndCanBePinnedComparedAndKept() {
        const Scratch scratch;
        const QString project = scratch.project(design);
        double pinned = 0;
        {
            WindowDriver app(project);
            app.showPage("forecast");
            const std::filesystem::path log = scratch.write("run.csv", cooledLog().c_str()).toStdString();
            last_write_time(log, last_write_time(log) - std::chrono::hours(1));
            app.drop("trainPlot", log.c_str());
            EVENTUALLY(app.text("forecastLoss").contains("It ends near"));
            pinned = endIn(app).value;
            QVERIFY(std::abs(pinned - bowlLosses(app.plan()).back()) < endIn(app).reach);
            app.click("pinForecast");
            QCOMPARE(app.lab().runs().runOfDesign(), 0);

            flushEvents();
            const QString before = app.text("forecastLoss");
            const QPoint end = app.handle(Channel::Lr, "end");
            app.dragAlong({end, end - QPoint(0, 40)});
            QVERIFY(endIn(app).value > pinned + 0.01 && app.text("forecastLoss") != before);
            app.release();
            app.type("lr.peak", "3e-3");
            VERIFY_CONTAINS(app.text("forecastWarning"), "No run went above 1e-3");
            app.click("bestSchedule");
            QVERIFY(endIn(app).value < pinned && app.text("forecastWarning").isEmpty());
            app.find<QLineEdit>("forecastTarget")->setText("2,9");
            VERIFY_CONTAINS(app.text("forecastArrival"), "step");
            app.press(QKeySequence::Save);
        }
        WindowDriver app(project);
        QCOMPARE(lastEstimateOf(app.newestRun()).value, pinned);
        EVENTUALLY(forecastIn(app) != nullptr);
        app.showPage("compare");
        VERIFY_CONTAINS(app.text("compareVerdict"), "#2 is forecast to end");
        app.showPage("forecast");
        tick(app, Qt::Unchecked);
        EVENTUALLY(!forecastIn(app));
    }

    void itIsFittedAgainAsALogGrowsAndSparesThePast() {
        const Scratch scratch;
        const std::string log = scratch.filePath("run.csv").toStdString();
        const std::string early = bowlLog(*planOf(design), 50, 200);
        appendTo(log, early);
        WindowDriver app(scratch.project(design));
        app.showPage("forecast");
        app.drop("trainPlot", log.c_str());
        EVENTUALLY(app.text("forecastLoss").contains("#1 is too short"));
        appendTo(log, bowlLog(app.plan(), 50, 3000).substr(early.size()));
        EVENTUALLY(app.text("forecastAnswers").contains("A cooldown from here to step 3,750"));
        const Numbers before = valuesOf(app.plan());
        app.click("bestSchedule");
        QVERIFY(std::ranges::mismatch(before, valuesOf(app.plan())).in1 - before.begin() >= 3000);
        QVERIFY(before != valuesOf(app.plan()));
    }

    void shortRunsOfItsOwnTaskTeachIt() {
        const Scratch scratch;
        WindowDriver app(scratch.project(
            R"("data": {"source": "fashion-mnist"}, "model": {"kind": "mlp", "hidden": [16]}, "steps": 2400,
               "optimizer": {"kind": "adamw"}, "lr": {"kind": "cosine", "peak": 3e-3, "warmup": 20})"));
        app.showPage("forecast");
        app.click("trainShortRuns");
        app.settle();
        EVENTUALLY(!app.lab().forecaster().isFitting() && forecastIn(app));
        QCOMPARE(app.lab().forecaster().predictor()->runFits().size(), 3U);
        const Estimate foreseen = endIn(app);
        app.click("train");
        app.settle();
        QVERIFY2(std::abs(app.newestRun().score().value() - foreseen.value) < foreseen.reach,
                 foreseen.text().c_str());
        app.choose("optimizer.kind", "Lion");
        VERIFY_CONTAINS(app.text("forecastLoss"), "another optimizer");
    }
};

LRLAB_WINDOW_SUITE(ForecastsTest)
#include "forecasts_test.moc"
