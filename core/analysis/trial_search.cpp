#include "core/analysis/trial_search.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lrlab {
namespace {

constexpr std::size_t firstRound = 4;

/// Sorts them by value, and returns where the best is.
std::ptrdiff_t rank(std::vector<TrialResult>& results) {
    std::ranges::sort(results, {}, &TrialResult::value);
    return std::ranges::min_element(results, {}, &TrialResult::loss) - results.begin();
}

/// 3% of the loss, or of a third of its fall where that says more, as for losses that are negative or lie far
/// from 0.
double toleranceOf(double start, double best) {
    const double ofFall = (start - best) / 3;
    return 0.03 * (best > 0 ? std::min(best, ofFall) : ofFall);
}

/// One run's luck can be as large as the tolerance, so each result counts half and its neighbours half. Past
/// `ceiling`, how bad a trial is says nothing of where the trouble starts.
std::vector<TrialResult> evenedOut(std::vector<TrialResult> sorted, Spacing spacing, double ceiling) {
    for (TrialResult& result : sorted) {
        result.loss = std::min(result.loss, ceiling);
    }
    std::vector<TrialResult> even = sorted;
    const auto place = [&](std::size_t i) { return placeOf(spacing, sorted[i].value); };
    for (std::size_t i = 1; i + 1 < sorted.size(); ++i) {
        const double share = (place(i) - place(i - 1)) / std::max(1e-300, place(i + 1) - place(i - 1));
        even[i].loss = (sorted[i].loss + std::lerp(sorted[i - 1].loss, sorted[i + 1].loss, share)) / 2;
    }
    return even;
}

} // namespace

Numbers TrialSearch::next(std::vector<TrialResult> results) const {
    if (results.empty()) {
        return roundValues(spacing, first, last, firstRound);
    }
    const std::ptrdiff_t best = rank(results);
    const auto room = static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, mostTrials - std::ssize(results)));
    const double stride = (placeOf(spacing, last) - placeOf(spacing, first)) / (firstRound - 1);
    const auto beyond = [&](double strides) {
        return tidyValue(spacing, valueAt(spacing, placeOf(spacing, results[best].value) + strides * stride),
                         2);
    };
    const auto toward = [&](std::ptrdiff_t other) {
        return roundValues(spacing, results[best].value, results[other].value, 3)[1];
    };
    const bool second = results.size() == firstRound;
    // Where nothing learned, the lowest value is the way out.
    const bool learned = results[best].loss < startingLoss;
    Numbers values;
    if (!learned && mayLeave) {
        values = {valueAt(spacing, placeOf(spacing, results.front().value) - 2 * stride)};
    } else if (best > 0 && best + 1 < std::ssize(results)) {
        values = second ? Numbers{toward(best - 1), toward(best + 1)} : Numbers();
    } else {
        const int outward = best == 0 ? -1 : 1;
        const double gain = results[best - outward].loss - results[best].loss;
        const bool farOff = gain > 4 * toleranceOf(startingLoss, results[best].loss) && outward > 0;
        if (mayLeave) {
            values.push_back(beyond(outward));
        }
        if (second) {
            values.push_back(mayLeave && farOff ? beyond(2 * outward) : toward(best - outward));
        }
    }
    values.resize(std::min(values.size(), room));
    return values;
}

std::optional<GoodStretch> TrialSearch::read(std::vector<TrialResult> results) const {
    const std::ptrdiff_t best = rank(results);
    if (results.empty() || !(results[best].loss < startingLoss)) {
        return std::nullopt;
    }
    const double lowest = results[best].loss;
    const double tolerance = toleranceOf(startingLoss, lowest);
    std::vector<TrialResult> even = evenedOut(results, spacing, lowest + 10 * tolerance);
    const std::ptrdiff_t bottom = rank(even);
    const double level = even[bottom].loss + tolerance;
    const auto edge = [&](int direction) {
        std::ptrdiff_t inner = bottom;
        for (; inner + direction >= 0 && inner + direction < std::ssize(even); inner += direction) {
            if (const TrialResult& outer = even[inner + direction]; outer.loss > level) {
                const double share = (level - even[inner].loss) / (outer.loss - even[inner].loss);
                return std::pair(between(spacing, even[inner].value, outer.value, share), true);
            }
        }
        return std::pair(even[inner].value, false);
    };
    GoodStretch stretch{.best = results[best].value, .bracketed = best > 0 && best + 1 < std::ssize(results)};
    std::tie(stretch.low, stretch.endsBelow) = edge(-1);
    std::tie(stretch.high, stretch.endsAbove) = edge(1);
    const auto broken = std::find_if(results.begin() + best, results.end(), [&](const TrialResult& result) {
        return result.loss > std::lerp(lowest, startingLoss, 0.1);
    });
    if (margin > 1 && broken != results.end() && broken->value / margin < stretch.high) {
        stretch.cliff = broken->value;
        stretch.high = broken->value / margin;
        stretch.low = std::min(stretch.low, stretch.high / 1.5);
    }
    // The middle of the stretch moves far less from seed to seed than its best trial.
    stretch.middle = between(spacing, stretch.low, stretch.high, 0.5);
    return stretch;
}

} // namespace lrlab
