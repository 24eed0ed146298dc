// What one move of a drag costs on the Landscape page, from the mouse event to the painted frame, beside the
// same drag on the Design page. Run it with QT_QPA_PLATFORM=offscreen.
#include "core/analysis/smoothing.h"
#include "core/project/project_file.h"
#include "tests/bench/window_timing.h"
#include "ui/landscape/surface_plot.h"
#include "ui/schedule/train_plot.h"

#include <iostream>

namespace {

using namespace lrlab;
using namespace lrlab::test;

/// The median, in milliseconds.
std::string dragCost(WindowDriver& app, QWidget* plot, QPointF from, QPointF pace) {
    plot->setFocus();
    QTest::mousePress(plot, Qt::LeftButton, {}, from.toPoint());
    Numbers costs;
    for (int move = 0; move < 41; ++move) {
        const Stopwatch watch;
        moveHeldMouse(app, (from + pace * (2 + move % 4)).toPoint());
        paintFrame();
        costs.push_back(watch.milliseconds());
    }
    QTest::mouseRelease(plot, Qt::LeftButton, {}, from.toPoint());
    app.press(QKeySequence::Undo);
    return fixed(median(costs), 1);
}

std::string handleCost(WindowDriver& app, const char* plotName) {
    auto* plot = app.find<ui::TrainPlot>(plotName);
    const ui::LaneHandles& lane = plot->scheduleLane(Channel::Lr).handles();
    return dragCost(app, plot, lane.positionOf(std::ranges::max(lane.all(), {}, &Handle::value)), {3, 4});
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    std::cout << "| Steps of each of four racers | The start, ms | A handle, ms | That handle on the Design "
                 "page, ms |\n";
    for (const Step steps : {400, 4000, 20'000}) {
        Project project = readProject("resources/examples/rosenbrock.json").project;
        project.length = Duration::ofSteps(steps);
        const Scratch scratch;
        WindowDriver app(scratch.write("project.json", projectText(project).c_str()));
        QTest::keyClick(app.find("raceStep"), Qt::Key_End);
        auto* map = app.find<ui::SurfacePlot>("surfacePlot");
        std::cout << cat("| ", grouped(steps), " | ",
                         dragCost(app, map, map->view().pixelOf({-1.5, 2}), {6, 6}), " | ");
        std::cout << handleCost(app, "raceSchedule") << " | ";
        app.showPage("design");
        std::cout << handleCost(app, "trainPlot") << " |\n" << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
