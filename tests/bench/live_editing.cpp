// What editing costs in the real window with the real engine: the wait for a curve, a drag's frames over long
// runs, and memory. Run it with QT_QPA_PLATFORM=offscreen.
#include "core/analysis/smoothing.h"
#include "tests/bench/window_timing.h"

#include <QCheckBox>

#include <iostream>

namespace {

using namespace lrlab;
using namespace lrlab::test;

void report(const std::string& what, const std::string& figure, const char* target) {
    std::cout << cat("| ", what, " | ", figure, " | ", target, " |\n") << std::flush;
}

std::string spread(const Numbers& values, int decimals, const char* unit) {
    return cat(fixed(median(values), decimals), unit, " (", fixed(std::ranges::min(values), decimals), " to ",
               fixed(std::ranges::max(values), decimals), ")");
}

/// Until the views have heard that it holds, and have painted.
void awaitOnScreen(WindowDriver& app, const std::function<bool()>& holds) {
    bool heard = false;
    const QObject listener;
    QObject::connect(&app.lab(), &ui::Lab::updated, &listener, [&] { heard = holds(); });
    while (!heard) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    paintFrame();
}

void awaitRun(WindowDriver& app) {
    if (app.lab().work().active()) {
        awaitOnScreen(app, [&] { return !app.lab().work().active(); });
    }
    if (app.newestRun().status != RunStatus::Finished) {
        throw std::runtime_error("a run did not finish");
    }
}

void editToCurve() {
    WindowDriver app;
    awaitRun(app);
    const QPoint peak = app.handle(Channel::Lr, "peak");
    app.dragAlong({peak});
    Numbers firstPoints;
    Numbers engine;
    Numbers ratios;
    for (int edit = 1; edit <= 21; ++edit) {
        const Stopwatch watch;
        moveHeldMouse(app, peak + QPoint(0, edit % 2 == 0 ? 15 : 30));
        awaitOnScreen(app, [&] { return app.newestRun().steps() > 0; });
        firstPoints.push_back(watch.milliseconds());
        awaitRun(app);
        engine.push_back(1000 * app.newestRun().seconds);
        ratios.push_back(watch.milliseconds() / engine.back());
    }
    report("the engine's time for the first-launch project", spread(engine, 0, " ms"), "");
    report("an edit to its finished curve on screen, over that", spread(ratios, 2, "×"), "1.15×");
    report("an edit to its first new points", spread(firstPoints, 0, " ms"), "50 ms");
}

QString spiralsOf(const Scratch& scratch, Step steps) {
    const std::string project = projectOf(
        cat(R"("data": {"source": "spirals", "batch_size": 4}, "lr": {"kind": "one_cycle", "peak": 0.02}, )",
            R"("model": {"kind": "mlp", "hidden": [8]}, "steps": )", steps));
    // A file for each length, since windows on one file would open each other's runs.
    return scratch.write(QString("spirals-%1.json").arg(steps), project.c_str());
}

void setRetraining(WindowDriver& app, bool on) {
    if (app.find<QCheckBox>("retrain")->isChecked() != on) {
        app.click("retrain");
    }
}

/// Of a drag at 60 moves a second: all that the window does in a frame, the engine's news included.
double frameCost(WindowDriver& app, bool retraining) {
    setRetraining(app, retraining);
    const QPoint peak = app.handle(Channel::Lr, "peak");
    app.dragAlong({peak});
    Numbers costs;
    for (int move = 0; move < 120; ++move) {
        const Stopwatch watch;
        moveHeldMouse(app, peak - QPoint(30 + 2 * move, -10));
        paintFrame();
        costs.push_back(watch.milliseconds());
        QThread::msleep(static_cast<unsigned long>(std::max(0.0, 16 - costs.back())));
    }
    app.release();
    app.press(QKeySequence::Undo);
    return median(costs);
}

void framesOverRuns() {
    const Scratch scratch;
    std::vector<std::unique_ptr<WindowDriver>> apps;
    for (const Step steps : {1'000'000, 2000}) {
        WindowDriver& app = *apps.emplace_back(std::make_unique<WindowDriver>(spiralsOf(scratch, steps)));
        setRetraining(app, false);
        while (app.lab().runs().size() < 8) {
            app.click("train");
            awaitRun(app);
        }
        if (steps > 2000) {
            report("the window's peak memory with 8 runs of a million points",
                   fixed(megabytesOf(QCoreApplication::applicationPid(), "VmHWM:"), 0) + " MB", "400 MB");
        }
    }
    for (const bool retraining : {false, true}) {
        Numbers longFrames;
        Numbers ratios;
        for (int turn = 0; turn < 5; ++turn) {
            longFrames.push_back(frameCost(*apps[0], retraining));
            ratios.push_back(longFrames.back() / frameCost(*apps[1], retraining));
        }
        report(cat("a frame of a drag over them", retraining ? ", retraining as well" : ""),
               spread(longFrames, 1, " ms"), "16 ms");
        report("the same over the frame with 2,000 points a run", spread(ratios, 2, "×"), "1.5×");
    }
}

void memoryOverEdits() {
    WindowDriver app("resources/examples/spirals.json");
    const auto sizes = [&] {
        return std::pair(megabytesOf(QCoreApplication::applicationPid()),
                         megabytesOf(app.lab().engines().processId("auto")));
    };
    const auto edit = [&](int count) {
        for (int i = 0; i < count; ++i) {
            const QPoint peak = app.handle(Channel::Lr, "peak");
            app.drag(peak, peak + QPoint(i % 2 == 0 ? -40 : 40, 0));
            awaitRun(app);
        }
    };
    edit(100);
    const auto before = sizes();
    edit(1000);
    const auto after = sizes();
    report("memory before and after 1,000 edits",
           cat("window ", fixed(before.first, 0), " and ", fixed(after.first, 0), " MB; engine ",
               fixed(before.second, 0), " and ", fixed(after.second, 0), " MB"),
           "the undo history");
}

void timeOverSteps() {
    const Scratch scratch;
    WindowDriver shorter(spiralsOf(scratch, 50'000));
    awaitRun(shorter);
    WindowDriver longer(spiralsOf(scratch, 500'000));
    const auto timeOf = [](WindowDriver& app) {
        const Stopwatch watch;
        QTest::mouseClick(app.find("train"), Qt::LeftButton);
        awaitRun(app);
        return watch.milliseconds();
    };
    timeOf(longer);
    Numbers ratios(5);
    std::ranges::generate(ratios, [&] { return timeOf(longer) / timeOf(shorter); });
    report("Train to the finished curve, 500,000 steps over 50,000", spread(ratios, 1, "×"), "10×");
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    std::cout << "| In the window | Median (range) | At most |\n|---|---|---|\n";
    const std::vector<std::pair<std::string_view, void (*)()>> parts{{"edit", editToCurve},
                                                                     {"memory", memoryOverEdits},
                                                                     {"frames", framesOverRuns},
                                                                     {"steps", timeOverSteps}};
    for (const auto& [name, measure] : parts) {
        if (argc < 2 || name == argv[1]) {
            measure();
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
