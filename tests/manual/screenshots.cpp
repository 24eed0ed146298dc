// Takes the manual's pictures by working the real window. Each function writes docs/images/NAME.png.
#include "core/project/project_file.h"
#include "tests/support/bowl_losses.h"
#include "tests/support/event_records.h"
#include "tests/support/window_driver.h"
#include "ui/landscape/landscape_page.h"
#include "ui/map/map_plot.h"
#include "ui/theme/theme.h"

#include <QMenu>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSettings>

using namespace lrlab;
using namespace lrlab::test;

namespace {

constexpr QSize windowSize(1436, 868);

void rest(const WindowDriver& app) {
    QVERIFY(QTest::qWaitFor([&] { return !app.lab().work().active(); }, 250'000));
    QTest::qWait(300);
}

/// With the menu that is open over it.
void take(QWidget* window, const QString& name) {
    QPixmap picture = window->grab();
    if (QWidget* popup = QApplication::activePopupWidget()) {
        QPainter(&picture).drawPixmap(window->mapFromGlobal(popup->pos()), popup->grab());
        popup->close();
    }
    const QString file = "docs/images/" + name + ".png";
    QVERIFY(picture.save(file));
    QCOMPARE(runProgram("pngquant", {"--nofs", "--strip", "--force", "--output", file, file}).code, 0);
}

/// The window, once it has trained what it opened.
class Scene : public WindowDriver {
public:
    explicit Scene(const QString& file = {}) : WindowDriver(file) {
        window().resize(windowSize);
        rest(*this);
    }

    void run(const char* command) {
        window().findChild<QAction*>(command)->trigger();
        rest(*this);
    }

    void set(const QString& field, const QString& text) {
        type(field, text);
        find("trainPlot")->setFocus();
        rest(*this);
    }

    void pinTwoPeaks() {
        for (const char* peak : {"0.02", "1e-3"}) {
            set("lr.peak", peak);
            run("pin");
        }
        set("lr.peak", "6e-3");
    }

    void addEngine(const QString& name, const QString& command) {
        chooseFromMenuOf("device", "add command");
        for (const auto& [field, text] :
             {std::pair("engine.name", name), std::pair("engine.command", command)}) {
            find(field)->setFocus();
            QTest::keyClicks(find(field), text + '\t');
        }
        click("saveEngine");
    }

    void take(const QString& name) { ::take(&window(), name); }
};

/// Made up, and saved as a German spreadsheet would.
QByteArray houses() {
    QRandomGenerator random(1);
    QByteArray table = "id;district;area;rooms;built;heating;price\r\n";
    for (int row = 0; row < 2400; ++row) {
        const int district = random.bounded(3);
        const int area = random.bounded(30, 180);
        const int built = random.bounded(1900, 2020);
        table += cat(10001 + row, ";", std::array{"S\374dpark", "Nordfeld", "Altstadt"}.at(district), ";",
                     area, ",", random.bounded(10), ";", area / 28 + 1, ";", row % 27 == 9 ? "" : cat(built),
                     ";", std::array{"gas", "oil", "district"}.at(random.bounded(3)), ";",
                     area * (3000 + 400 * district) + (built - 1900) * 500 + random.bounded(40000), "\r\n");
    }
    return table;
}

} // namespace

class Screenshots : public QObject {
    Q_OBJECT

    Scratch scratch_;

    QString longRun() const {
        return scratch_.project(
            R"("steps": 500000, "clip_norm": 1, "optimizer": {"kind": "adamw"}, "weight_decay": 0.1, )"
            R"("lr": {"kind": "wsd", "peak": 3e-4, "warmup": 2000, "decay": "20%", "shape": "sqrt"})");
    }

private slots:
    void cleanup() { QSettings().clear(); }

    void window() {
        Scene app;
        app.pinTwoPeaks();
        app.take("window");
        const QPoint peak = app.handle(Channel::Lr, "peak");
        app.dragAlong({peak, peak + QPoint(-60, -10)});
        rest(app);
        app.dragAlong({peak + QPoint(-60, -10), peak + QPoint(-190, -35)});
        EVENTUALLY(app.newestRun().steps() > 400);
        app.take("retraining");
        app.release();
    }

    void rangeFinder() {
        Scene app;
        ui::applyTheme(ui::Theme::Dark);
        app.run("findRate");
        app.take("range-finder");
    }

    void designer() {
        Scene app(longRun());
        QTest::mouseClick(app.find("lr.kind"), Qt::LeftButton);
        QTest::qWait(200);
        app.take("designer");
        app.press(Qt::CTRL | Qt::Key_E);
        app.choose("target", "Transformers");
        take(app.find("exportDialog"), "export");
    }

    void config() {
        Scene app(scratch_.write("llama3_8b.toml",
                                 "[optimizer]\nname = \"AdamW\"\nlr = 3e-4  # from the sweep\n\n"
                                 "[lr_scheduler]\nwarmup_steps = 2000\n\n[training]\nsteps = 50000\n"));
        app.type("lr.peak", "4e-4");
        app.choose("lr.kind", "OneCycleLR");
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        take(app.find("configDialog"), "config");
    }

    void forks() {
        Scene app(scratch_.project(
            R"("data": {"source": "fashion-mnist"}, "model": {"kind": "mlp", "hidden": [64, 32]}, )"
            R"("steps": 2000, "optimizer": {"kind": "adamw"}, "lr": 6e-3)"));
        app.run("train");
        app.chooseFromPlotMenu(app.lossPoint(1400), "All Three Cooldowns");
        rest(app);
        app.take("forks");
        app.showPage("compare");
        app.click("repeatRivals");
        rest(app);
        app.take("compare");
    }

    void layers() {
        Scene app;
        app.click("splitByLayer");
        app.editCell(0, ui::GroupColumn::Scale, "0.003");
        app.showPage("layers");
        rest(app);
        app.take("layers");
    }

    void ladder() {
        scratch_.write("text.txt", contentsOf("LICENSE"));
        Scene app(scratch_.project(
            R"("data": {"source": "text", "path": "text.txt"}, "model": {"kind": "transformer", "depth": 6, "width": 32}, )"
            R"("steps": 100, "validate_every": 20, "optimizer": {"kind": "adamw"}, "lr": {"kind": "linear", "peak": 0.02, "warmup": "10%"})"));
        app.run("train");
        app.click("splitByBlock");
        app.set("layer_decay", "0.8");
        app.click("showLadder");
        app.run("train");
        app.take("ladder");
    }

    void map() {
        Scene app;
        app.choose("optimizer.kind", "SGD");
        app.set("lr.peak", "0.05");
        app.showPage("map");
        app.click("runMap");
        rest(app);
        auto* plot = app.find<ui::MapPlot>("mapPlot");
        QTest::mouseMove(plot, plot->middleOf(39));
        QTest::qWait(200);
        app.take("map");
    }

    void tune() {
        Scene app;
        app.showPage("tune");
        app.click("runTune");
        rest(app);
        app.take("tune");
    }

    void engines() {
        Scene app;
        app.addEngine("Cluster", "sleep 600");
        app.addEngine("Workstation", cliPath() + " serve");
        for (const char* choice :
             {"train on auto", "share with engine:Workstation", "share with engine:Cluster"}) {
            app.chooseFromMenuOf("device", choice);
        }
        app.showPage("map");
        app.click("runMap");
        EVENTUALLY(app.lab().searches().map()->settledCount() >= 30);
        QMenu* menu = app.find<QPushButton>("device")->menu();
        menu->popup(app.find("device")->mapToGlobal(QPoint(-60, app.find("device")->height())));
        QTest::qWait(100);
        app.take("engines");
    }

    void landscape() {
        Scene app;
        app.run("rosenbrock");
        ui::Playhead& playhead = app.window().findChild<ui::LandscapePage*>()->playhead();
        playhead.holdAt(playhead.lastStep() * 3 / 10);
        rest(app);
        app.take("landscape");
        app.run("spirals");
        app.showPage("landscape");
        QTest::qWait(1000);
        rest(app);
        playhead.holdAt(playhead.lastStep());
        rest(app);
        app.take("network");
    }

    void lesson() {
        Scene app;
        app.chooseLesson(2);
        EVENTUALLY(QApplication::activeWindow() && QApplication::activeWindow() != &app.window());
        QWidget* lesson = QApplication::activeWindow();
        lesson->resize(windowSize);
        for (const char* button : {"lessonChoice1", "lessonNext", "lessonChoice2"}) {
            if (auto* found = lesson->findChild<QPushButton*>(button)) {
                found->click();
            }
        }
        lesson->findChild<ui::LandscapePage*>()->playhead().holdAt(6);
        QTest::qWait(1000);
        take(lesson, "lesson");
        delete lesson;
    }

    /// The run is made up.
    void log() {
        const QString project = longRun();
        const PlanPtr plan = makePlan(readProject(project.toStdString()).project);
        QRandomGenerator random(1);
        std::string events;
        for (Step step = 0; step < 240'000; step += 100) {
            const auto place = static_cast<double>(step);
            const double loss = 2.2 + 90 / std::sqrt(place + 200);
            events += scalarRecord("train/lr", step, plan->rate(0).curve.at(step), 0.4 * place) +
                      scalarRecord("train/loss", step, loss - 0.04 + random.bounded(0.08), 0.4 * place) +
                      (step % 20'000 == 19'900 ? scalarRecord("val/loss", step, loss + 0.02) : "");
        }
        appendTo(scratch_.filePath("pretraining/events.out.tfevents.1").toStdString(), events);
        Scene app(project);
        app.drop("trainPlot", scratch_.filePath("pretraining"));
        EVENTUALLY(app.window().document().lockedSteps() > 0);
        app.click("coolDown");
        rest(app);
        app.take("log");
    }

    /// The runs are of a bowl.
    void forecast() {
        const auto designOf = [](Step steps, const char* rate) {
            return cat(R"("steps": )", steps, R"(, "optimizer": {"kind": "adamw"}, "lr": {"warmup": 100, )",
                       rate, "}");
        };
        Scene app(scratch_.project(designOf(8000, R"("kind": "wsd", "peak": 1e-3, "decay": 2000)")));
        app.showPage("forecast");
        for (const auto& [name, rate] :
             {std::pair("cooled.csv", R"("kind": "wsd", "peak": 1e-3, "decay": 800)"),
              {"cosine.csv", R"("kind": "cosine", "peak": 6e-4)"}}) {
            const QString log = scratch_.write(name, bowlLog(*planOf(designOf(4000, rate)), 100).c_str());
            std::filesystem::last_write_time(
                log.toStdString(), std::filesystem::file_time_type::clock::now() - std::chrono::hours(30));
            app.drop("trainPlot", log);
        }
        EVENTUALLY(app.text("forecastFit").startsWith("Each figure"));
        rest(app);
        app.take("forecast");
    }

    void ownData() {
        Scene app;
        app.drop("trainPlot", scratch_.write("houses.csv", houses()));
        EVENTUALLY(app.find("useData")->isEnabled());
        QTest::qWait(200);
        take(QApplication::activeModalWidget(), "own-data");
    }

    void ownModel() {
        Scene app;
        app.run("resnet18");
        app.click("acceptOffer");
        app.type("python.interpreter", QFileInfo(".deps/targets/bin/python").absoluteFilePath());
        app.click("runScript");
        EVENTUALLY(!QApplication::activeModalWidget());
        app.run("train");
        app.window().findChild<QAction*>("showLog")->setChecked(false);
        rest(app);
        app.take("own-model");
    }
};

int main(int argc, char** argv) {
    const Scratch settings;
    const QString screen = settings.write(
        "screen.json", R"({"screens": [{"name": "desk", "x": 0, "y": 0, "width": 1920, "height": 1080}]})");
    qputenv("QT_QPA_PLATFORM", "offscreen:configfile=" + screen.toUtf8());
    const QApplication app(argc, argv);
    Screenshots screenshots;
    return QTest::qExec(&screenshots, argc, argv);
}

#include "screenshots.moc"
