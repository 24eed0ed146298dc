// What one move of a drag costs in the real window, from the mouse event to the painted frame: for each kind
// of curve, in a short run and in a long one by turns. Run it with QT_QPA_PLATFORM=offscreen.
#include "core/project/edits.h"
#include "core/project/project_file.h"
#include "tests/bench/window_timing.h"
#include "ui/schedule/train_plot.h"

#include <iostream>

namespace {

using namespace lrlab;
using namespace lrlab::test;

constexpr int moves = 41;

/// The median, in milliseconds.
double moveCost(const Project& project) {
    const Scratch scratch;
    WindowDriver app(scratch.write("project.json", projectText(project).c_str()));
    auto* plot = app.find<ui::TrainPlot>("trainPlot");
    const ui::LaneHandles& lane = plot->scheduleLane(Channel::Lr).handles();
    const QPoint start = lane.all().empty()
                             ? lane.lane()->center()
                             : lane.positionOf(std::ranges::max(lane.all(), {}, &Handle::value)).toPoint();
    app.dragAlong({start});
    Numbers costs;
    for (int move = 1; move <= moves; ++move) {
        const Stopwatch watch;
        moveHeldMouse(app, start + QPoint(2, 4) * move);
        paintFrame();
        costs.push_back(watch.milliseconds());
    }
    std::ranges::sort(costs);
    return costs[moves / 2];
}

Project designOf(const Kind& kind, Step steps) {
    const PlanPtr plan = planOf(cat(R"("steps": )", steps, R"(, "lr": {"kind": "one_cycle", "peak": 0.01})"));
    const PlannedCurve& rate = plan->rate(0);
    return withCurve(plan->project, 0, Channel::Lr,
                     convertCurve(rate.spec, rate.curve, plan->context(rate), kind));
}

/// A list with a value for every step, as an import gives.
Project fullList(Step steps) {
    const PlanPtr plan = makePlan(designOf(findKind(curveKinds(), "cosine"), steps));
    return withCurve(plan->project, 0, Channel::Lr,
                     Spec(findKind(curveKinds(), "list"), {{"values", valuesOf(*plan)}}));
}

void report(const std::string& title, const std::function<Project(Step)>& design) {
    std::cout << cat("| ", title, " | ", fixed(moveCost(design(1000)), 1), " | ",
                     fixed(moveCost(design(1'000'000)), 1), " |\n")
              << std::flush;
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    std::cout << "| Kind | 1,000 steps, ms | 1,000,000 steps, ms |\n";
    for (const Kind* kind : curveKinds()) {
        if (!behaviour(Spec(*kind)).followsRate) {
            report(kind->name, [kind](Step steps) { return designOf(*kind, steps); });
        }
    }
    report("list with a value a step", fullList);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
