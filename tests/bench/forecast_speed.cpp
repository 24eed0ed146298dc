// What a forecast costs: its fit, and a move of a drag in the real window, from the mouse event to the
// painted frame. Run it with QT_QPA_PLATFORM=offscreen.
#include "core/forecast/best_schedule.h"
#include "tests/bench/window_timing.h"
#include "tests/support/bowl_losses.h"

#include <iostream>

namespace {

using namespace lrlab;
using namespace lrlab::test;

std::string designOf(Step steps, int decay) {
    return cat(R"("steps": )", steps, R"(, "lr": {"kind": "wsd", "peak": 1e-3, "warmup": "2.5%", "decay": ")",
               decay, "%\"}");
}

/// The losses are those of a short run of that shape, drawn out.
RunResult runOf(Step steps, int decay) {
    constexpr Step shortSteps = 4000;
    const Numbers losses = bowlLosses(*planOf(designOf(shortSteps, decay)));
    RunResult result;
    result.plan = planOf(designOf(steps, decay));
    for (Step step = 0; step < steps; ++step) {
        result.add(metric::loss, step, losses[step * shortSteps / steps]);
    }
    return result;
}

std::string logOf(const RunResult& run) {
    std::string text = "step,lr,loss\n";
    for (Step step = 0; step < run.steps(); step += 10) {
        text += cat(step, ",", run.plan->rate(0).curve.at(step), ",", run.loss()[step], "\n");
    }
    return text;
}

void reportFit(int count, Step steps) {
    std::vector<RunResult> results(count);
    for (int decay = 10; RunResult & result : results) {
        result = runOf(steps, decay += 5);
    }
    const Stopwatch thinning;
    std::vector<SeenRun> runs;
    std::ranges::transform(results, std::back_inserter(runs),
                           [](const RunResult& one) { return seenRunOf(one, *one.plan, "run"); });
    const double thinned = thinning.milliseconds();
    const Stopwatch fitting;
    const Predictor predictor(std::move(runs));
    const double fitted = fitting.milliseconds();
    const Stopwatch searching;
    bestScheduleOf(predictor, *planOf(designOf(2 * steps, 10)), 0);
    std::cout << cat("| ", count, " of ", grouped(steps), " steps | ", fixed(thinned, 1), " | ",
                     fixed(fitted, 0), " | ", fixed(searching.milliseconds(), 0), " |\n");
}

/// The median, in milliseconds.
double moveCost(Step steps, const char* page) {
    constexpr int moves = 41;
    const Scratch scratch;
    WindowDriver app(scratch.project(designOf(steps, 20)));
    app.showPage(page);
    app.drop("trainPlot", scratch.write("run.csv", logOf(runOf(steps / 2, 20)).c_str()));
    if (!QTest::qWaitFor([&] { return !app.lab().runs().empty() && !app.lab().forecaster().isFitting(); })) {
        throw std::runtime_error("the log did not open");
    }
    QTest::qWait(300);
    const QPoint start = app.handle(Channel::Lr, "decay");
    app.dragAlong({start});
    Numbers costs;
    for (int move = 1; move <= moves; ++move) {
        const Stopwatch watch;
        moveHeldMouse(app, start - QPoint(5 * move, 0));
        paintFrame();
        costs.push_back(watch.milliseconds());
    }
    if (!app.lab().forecaster().forecast().refusal.empty()) {
        throw std::runtime_error(app.lab().forecaster().forecast().refusal);
    }
    std::ranges::sort(costs);
    return costs[moves / 2];
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    std::cout << "| Runs | Thinning, ms | Fit, ms | Best schedule, ms |\n";
    for (const auto& [count, steps] : {std::pair(1, 1'000'000), {3, 50'000}, {16, 50'000}}) {
        reportFit(count, steps);
    }
    std::cout << "\n| Steps | A move with no forecast, ms | With one, ms |\n";
    for (const Step steps : {10'000, 1'000'000}) {
        std::cout << cat("| ", grouped(steps), " | ", fixed(moveCost(steps, "train"), 1), " | ",
                         fixed(moveCost(steps, "forecast"), 1), " |\n");
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
