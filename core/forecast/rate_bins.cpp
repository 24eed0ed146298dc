#include "core/forecast/rate_bins.h"

#include "core/project/edits.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

std::vector<Step> usualEnds(const Curve& rate, Step count) {
    constexpr std::size_t mostTurns = 12;
    const Step steps = rate.steps();
    std::vector<Step> ends;
    for (Step bin = 1; bin <= count; ++bin) {
        ends.push_back(steps * bin / count);
    }
    // The loss changes fastest just after the start and after a turn, and a cooldown may be very short.
    std::vector<Step> turns =
        rate.turns().size() <= mostTurns ? rate.turns() : std::vector<Step>{0, steps - 1};
    for (const Step turn : turns) {
        ends.insert(ends.end(), {turn, turn + 1});
        for (Step span = 4 * steps / count, halvings = turn == 0 ? 10 : 4; halvings > 0; --halvings) {
            span /= 2;
            ends.push_back(turn + 1 < steps ? turn + span : turn - span);
        }
    }
    return ends;
}

} // namespace

Regime regimeOf(const Plan& plan) {
    const std::size_t group = fastestGroup(plan);
    const Curve& rate = plan.rate(group).curve;
    const PlannedCurve* decay = plan.curve(group, Channel::WeightDecay);
    return {{rate.steps(),
             [rate, scale = plan.groups[group].lrScale](Step step) { return scale * rate.at(step); },
             rate.turns()},
            decay ? decay->curve : Curve(1, [](Step) { return 0.0; })};
}

RateBins binsOf(const Regime& regime, Step count, std::vector<Step> ends) {
    // Unevenly, so that they do not fall in time with a short cycle.
    constexpr std::array places{0.11, 0.39, 0.61, 0.89};
    std::ranges::copy(usualEnds(regime.rate, count), std::back_inserter(ends));
    std::ranges::sort(ends);
    RateBins bins;
    for (Step start = 0; const Step end : ends) {
        if (end <= start || end > regime.rate.steps()) {
            continue;
        }
        const auto width = static_cast<double>(end - start);
        RateBin& bin = bins.emplace_back(RateBin{.end = end, .last = regime.rate.at(end - 1)});
        for (const double place : places) {
            bin.mean += regime.rate.at(start + static_cast<Step>(place * width)) / places.size();
        }
        bin.shrinkage = bin.mean * width * regime.decay.at((start + end) / 2);
        start = end;
    }
    return bins;
}

} // namespace lrlab
