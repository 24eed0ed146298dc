#include "core/landscape/race.h"
#include "tests/support/window_driver.h"
#include "ui/landscape/landscape_page.h"
#include "ui/landscape/network_plot.h"
#include "ui/landscape/surface_plot.h"
#include "ui/map/map_plot.h"
#include "ui/schedule/train_plot.h"
#include "ui/theme/theme.h"

#include <QImageReader>
#include <QTreeWidget>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string race =
    R"("model": {"kind": "surface", "name": "bowl"}, "steps": 30, "lr": 0.05, "momentum": 0.5, )"
    R"("race": [{"lead": true}, {"name": "<b>Wild", "lr": 1e20}, {"optimizer": {"kind": "adam"}, "lr": 0.1}])";

ui::LandscapePage& pageOf(WindowDriver& app) { return *app.window().findChild<ui::LandscapePage*>(); }
const Path& pathOf(WindowDriver& app, std::size_t racer) {
    return *pageOf(app).race().tracks().at(racer).path;
}

int pixelsOf(const QImage& image, const QColor& color) {
    int count = 0;
    for (int i = 0; i < image.width() * image.height(); ++i) {
        count += image.pixel(i % image.width(), i / image.width()) == color.rgb() ? 1 : 0;
    }
    return count;
}

} // namespace

class LandscapePageTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void aSurfaceTakesTheModelsPlaceUntilItIsBroughtBack() {
        WindowDriver app(scratch_.project(shortRun));
        const Project before = app.plan().project;
        app.showPage("landscape");
        app.choose("surface", "Beale");
        QCOMPARE(pageOf(app).race().tracks().size(), 3);
        QVERIFY(app.find("racers")->isVisible() && pageOf(app).playhead().playing());
        app.choose("surface", "Your formula");
        app.type("surface.formula", "(x-1)^2 + z");
        VERIFY_CONTAINS(app.text("surface.formula:error"), "character 11");
        app.type("surface.formula", "(x-1)^2 - 3");
        QVERIFY(pathOf(app, 2).loss.back() < -2.99);
        app.type("surface.formula", "(x-20)^2 + (y-20)^2");
        app.click("tuneRacers");
        QVERIFY(pathOf(app, 0).loss.back() < 1e-6);
        QVERIFY(app.find<ui::SurfacePlot>("surfacePlot")->view().region.holds({20, 20}));
        app.choose("surface", "Your model");
        QVERIFY(app.plan().project == before && app.find("runs")->isVisible());
    }

    void draggingRedrawsThePathsAtOnce() {
        WindowDriver app(scratch_.project(race));
        auto* plot = app.find<ui::SurfacePlot>("surfacePlot");
        app.dragOn(plot, plot->view().pixelOf({-4, 1.5}).toPoint(), plot->view().pixelOf({3, -1}).toPoint());
        for (const std::size_t racer : {0, 1, 2}) {
            QVERIFY(pathOf(app, racer).points.front().sub({3, -1}).length() < 0.03);
        }
        const ui::LaneHandles& lane = pageOf(app).schedule().scheduleLane(Channel::Lr).handles();
        const QPoint handle = lane.positionOf(lane.all().front()).toPoint();
        const Path adams = pathOf(app, 2);
        app.dragOn(&pageOf(app).schedule(), handle, handle + QPoint(0, 5));
        QVERIFY(app.curve().number("value") < 0.05);
        QVERIFY(pathOf(app, 0).points == tracePath(app.plan()).points &&
                pathOf(app, 2).points == adams.points);
        QTest::mouseClick(app.find("condition"), Qt::LeftButton, {},
                          QPoint(app.find("condition")->width() - 2, 5));
        QCOMPARE(app.plan().task->model.number("condition"), 1000);
        QCOMPARE(app.window().findChild<QAction*>("undo")->text(), "&Undo Change Condition");
    }

    void racersArePickedAddedAndRemoved() {
        WindowDriver app(scratch_.project(race));
        auto* list = app.find<QTreeWidget>("racers");
        pageOf(app).playhead().holdAt(30);
        QCOMPARE(list->topLevelItem(1)->text(0), "<b>Wild");
        VERIFY_CONTAINS(list->topLevelItem(1)->text(1), "diverged at 8");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(list->topLevelItem(2)).center());
        QCOMPARE(app.text("optimizer.kind"), "Adam");
        QVERIFY(app.text("banner").isEmpty());
        QTest::mouseClick(app.find("addRacer"), Qt::LeftButton);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().last()).center());
        QCOMPARE(list->topLevelItem(3)->text(0), "Trust Newton-CG");
        pageOf(app).playhead().holdAt(0);
        VERIFY_CONTAINS(app.text("stepRule"), "Δ grows to 1.");
        app.click("removeRacer");
        QCOMPARE(list->topLevelItemCount(), 3);
        QCOMPARE(leadOf(app.plan().project), 2);
    }

    void aRacerThatCannotRunIsNamedAndRemoved() {
        WindowDriver app(scratch_.project(
            R"("model": {"kind": "surface"}, "steps": 9, "lr": 1e-4, "race": [{"name": "Idle"}])"));
        VERIFY_CONTAINS(app.text("raceNote"), "Idle: lr: missing");
        QTest::keyClick(app.find("racers"), Qt::Key_Home);
        app.click("removeRacer");
        QVERIFY(app.plan().project.race == Project().race && app.plan().peakRate(0) == 1e-4);
    }

    void stepsShowTheirNumbers() {
        WindowDriver app(scratch_.project(race));
        app.click("racePlay");
        QTest::keyClick(app.find("raceStep"), Qt::Key_Home);
        const QImage atTheStart = app.find("surfacePlot")->grab().toImage();
        app.click("raceOn");
        QCOMPARE(pageOf(app).playhead().step(), 1);
        VERIFY_CONTAINS(app.text("stepRule"), "0.5·15 + 7.5 =\u00a015");
        QVERIFY(app.find("surfacePlot")->grab().toImage() != atTheStart);
        const int withArrows = pixelsOf(app.find("surfacePlot")->grab().toImage(), ui::colors().accent);
        QTest::keyClick(app.find("arrows"), Qt::Key_Space);
        QVERIFY(pixelsOf(app.find("surfacePlot")->grab().toImage(), ui::colors().accent) < withArrows - 50);
    }

    void aRaceIsSavedAsAnAnimation() {
        WindowDriver app(scratch_.project(race));
        app.answerFileDialog(scratch_.filePath("race"));
        app.click("saveAnimation");
        QImageReader gif(scratch_.filePath("race.gif"));
        QCOMPARE(gif.imageCount(), 31);
        QCOMPARE(gif.loopCount(), -1);
        const QImage first = gif.read();
        QImage last;
        while (gif.canRead() && gif.currentImageNumber() < 30) {
            last = gif.read();
        }
        QCOMPARE(last.size(), QSize(1280, 720));
        QVERIFY(pixelsOf(last, ui::colors().runs[1]) > pixelsOf(first, ui::colors().runs[1]) + 500);
    }

    void theBowlsMapCarriesTheory() {
        WindowDriver app(scratch_.project(race));
        app.showPage("map");
        app.click("runMap");
        EVENTUALLY(!app.lab().work().active() && app.text("mapVerdict").contains("Best at"));
        app.settle();
        auto* plot = app.find<ui::MapPlot>("mapPlot");
        const std::vector<MapAxis>& axes = app.lab().searches().map()->axes();
        const QPoint edge =
            ui::pixelOf(plot->axisRect(), axes[0].placeOf(0.38), axes[1].placeOf(0.9)).toPoint();
        QVERIFY(pixelsOf(plot->grab(QRect(edge - QPoint(2, 2), QSize(5, 5))).toImage(), Qt::black) > 0);
    }

    void theBoundaryFollowsTheScrubberAndTheDesign() {
        WindowDriver app(scratch_.project(shortRun));
        app.showPage("landscape");
        const auto* plot = app.find<ui::NetworkPlot>("networkPlot");
        EVENTUALLY(plot->boundary() && plot->boundary()->step == 50 && !app.lab().work().active());
        app.click("raceBack");
        QCOMPARE(plot->boundary()->step, 49);
        const std::string before = plot->boundary()->shares;
        app.type("lr.peak", "0.5");
        EVENTUALLY(plot->boundary()->step == 49 && plot->boundary()->shares != before &&
                   !app.lab().work().active());
        QCOMPARE(app.lab().runs().size(), 1);
        QVERIFY(!app.find("measureSlice")->isVisible());
    }

    void theCeilingIsMeasuredOnRequest() {
        WindowDriver app(scratch_.project(shortRun));
        const ui::Ceiling& ceiling = [&]() -> auto& {
            return dynamic_cast<ui::CeilingSwitch&>(
                       *app.window().findChild<QMenu*>("runMenu")->actions().at(6))
                .ceiling();
        }();
        QVERIFY(ceiling.note.isEmpty());
        app.press(Qt::CTRL | Qt::Key_H);
        EVENTUALLY(ceiling.sharpness.size() == 26);
        QCOMPARE(ceiling.note, "ceiling 2/λ, exact only for full batches");
        QCOMPARE(ceiling.rates.values[3], 2 / ceiling.sharpness[3]);
        app.type("data.batch_size", "3000");
        EVENTUALLY(ceiling.note == "ceiling 2/λ");
        app.choose("optimizer.kind", "Adam");
        EVENTUALLY(ceiling.note.contains("Only SGD"));
    }
};

LRLAB_WINDOW_SUITE(LandscapePageTest)
#include "landscape_page_test.moc"
