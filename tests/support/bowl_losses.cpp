#include "tests/support/bowl_losses.h"

#include <array>
#include <cmath>

namespace lrlab::test {

Numbers bowlLosses(const Plan& design) {
    struct Direction {
        double curvature = 0;
        /// Its part of the loss.
        double loss = 0;
    };
    std::array<Direction, 24> directions;
    for (double curvature = 50; Direction & direction : directions) {
        direction = {curvature, 0.15 * std::sqrt(curvature)};
        curvature /= 1.6;
    }
    Numbers losses;
    for (Step step = 0; step < design.timeline.steps; ++step) {
        double& sum = losses.emplace_back(2.6);
        for (auto& [curvature, loss] : directions) {
            const double move = design.rate(0).curve.at(step) * curvature;
            loss = (1 - move) * (1 - move) * loss + 14 * move * move / std::sqrt(curvature);
            sum += loss;
        }
    }
    return losses;
}

std::string bowlLog(const Plan& design, Step every, Step end, const char* loss) {
    const Numbers losses = bowlLosses(design);
    std::string text = cat("step,lr,", loss, "\n");
    for (Step step = every - 1; step < std::min(end, design.timeline.steps); step += every) {
        text += cat(step, ",", design.rate(0).curve.at(step), ",", losses[step], "\n");
    }
    return text;
}

} // namespace lrlab::test
