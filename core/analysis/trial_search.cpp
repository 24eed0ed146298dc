#include "core/analysis/trial_search.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lrlab {
namespace {

/// Sorts them by value, and returns where the best is.
std::ptrdiff_t rank(std::vector<TrialResult>& results) {
    std::ranges::sort(results, {}, &TrialResult::value);
    return std::ranges::min_element(results, {}, &TrialResult::loss) - results.begin();
}

/// Each result gives the share `lent` to its neighbours, which evens out luck. Past `ceiling`, how bad a
/// trial is says nothing of where the trouble starts.
std::vector<TrialResult> evenedOut(std::vector<TrialResult> sorted, Spacing spacing, double ceiling,
                                   double lent) {
    for (TrialResult& result : sorted) {
        result.loss = std::min(result.loss, ceiling);
    }
    std::vector<TrialResult> even = sorted;
    const auto place = [&](std::size_t i) { return placeOf(spacing, sorted[i].value); };
    for (std::size_t i = 1; i + 1 < sorted.size(); ++i) {
        const double share = (place(i) - place(i - 1)) / std::max(1e-300, place(i + 1) - place(i - 1));
        even[i].loss =
            std::lerp(sorted[i].loss, std::lerp(sorted[i - 1].loss, sorted[i + 1].loss, share), lent);
    }
    return even;
}

} // namespace

double TrialSearch::tolerance(double best) const {
    // 3% of the loss, or of a third of its fall where that says more, as for losses that are negative or lie
    // far from 0.
    const double ofFall = (startingLoss - best) / 3;
    return std::max(0.03 * (best >= 0 ? std::min(best, ofFall) : ofFall), negligible);
}

std::vector<TrialResult> TrialSearch::withoutFlukes(const std::vector<TrialResult>& results) const {
    constexpr double reach = 2.5;
    std::vector<TrialResult> judged = results;
    double lowestLoss = startingLoss;
    bool isPastTrouble = false;
    for (TrialResult& result : judged) {
        Numbers around;
        for (const auto& [value, loss] : results) {
            if (isPastTrouble && value <= reach * result.value && result.value <= reach * value) {
                around.push_back(std::min(loss, startingLoss));
            }
        }
        isPastTrouble |= lowestLoss < startingLoss && result.loss > lowestLoss + 5 * tolerance(lowestLoss);
        lowestLoss = std::min(lowestLoss, result.loss);
        result.loss = around.empty() ? result.loss : std::max(result.loss, mean(around));
    }
    return judged;
}

Numbers TrialSearch::next(std::vector<TrialResult> results, Step room) const {
    if (results.empty()) {
        return room < opening ? Numbers() : roundValues(spacing, first, last, opening);
    }
    const std::ptrdiff_t best = rank(results);
    const std::ptrdiff_t top = std::ssize(results) - 1;
    const auto place = [&](std::ptrdiff_t i) { return placeOf(spacing, results[i].value); };
    const double stride =
        (placeOf(spacing, last) - placeOf(spacing, first)) / static_cast<double>(opening - 1);
    Numbers values;
    const auto tryAt = [&](double where) {
        const double value = std::clamp(tidyValue(spacing, valueAt(spacing, where), 2), lowest, highest);
        if (std::ranges::count(results, value, &TrialResult::value) + std::ranges::count(values, value) ==
                0 &&
            std::ssize(values) < room) {
            values.push_back(value);
        }
    };
    // Where nothing learned, the lowest value is the way out.
    if (!(results[best].loss < startingLoss) || top == 0) {
        tryAt(place(0) - 2 * stride);
        return values;
    }
    const double slack = tolerance(results[best].loss);
    if (best == 0 || best == top) {
        const int outward = best == 0 ? -1 : 1;
        const bool farOff = results[best - outward].loss - results[best].loss > 4 * slack;
        const double lastGap = std::abs(place(best) - place(best - outward));
        const bool hastens = farOff && !isShort && std::ssize(results) > opening;
        tryAt(place(best) + outward * (hastens ? 1.5 * lastGap : stride));
        if (isShort && farOff && outward > 0 && std::ssize(results) == opening) {
            tryAt(place(best) + 2 * stride);
        }
    }
    // Longer trials are dear, so they close in only once the best is between two others.
    for (const std::ptrdiff_t other :
         isShort || values.empty() ? std::vector{best - 1, best + 1} : std::vector<std::ptrdiff_t>()) {
        if (other >= 0 && other <= top && values.size() < 2 &&
            std::abs(place(other) - place(best)) > 1.3 * std::ldexp(stride, -halvings)) {
            tryAt((place(best) + place(other)) / 2);
        }
    }
    // A plateau is followed until it ends, within reason.
    const double reach = 4 * stride;
    if (!isShort && results[0].loss <= results[best].loss + slack &&
        place(0) > placeOf(spacing, first) - reach) {
        tryAt(place(0) - stride);
    }
    if (!isShort && results[top].loss <= results[best].loss + slack &&
        place(top) < placeOf(spacing, last) + reach) {
        tryAt(place(top) + stride);
    }
    return values;
}

std::optional<GoodStretch> TrialSearch::read(std::vector<TrialResult> results, double noise) const {
    const std::ptrdiff_t best = rank(results);
    if (results.empty() || !(results[best].loss < startingLoss)) {
        return std::nullopt;
    }
    const double bestLoss = results[best].loss;
    const double slack = tolerance(bestLoss);
    std::vector<TrialResult> even = evenedOut(results, spacing, bestLoss + 10 * slack, isShort ? 0.5 : 0.2);
    const auto firstAbove = [&](double share) {
        return std::find_if(results.begin() + best, results.end(), [&](const TrialResult& result) {
            return result.loss > std::lerp(bestLoss, startingLoss, share);
        });
    };
    // Under another seed, a run this near to a collapse may meet it.
    if (const auto collapse = firstAbove(0.8); !isShort && margin > 1 && collapse != results.end()) {
        for (TrialResult& result : even) {
            result.loss += result.value * margin > collapse->value ? slack : 0;
        }
    }
    const std::ptrdiff_t bottom = rank(even);
    const auto edge = [&](int direction, double rise) {
        const double level = even[bottom].loss + rise;
        std::ptrdiff_t inner = bottom;
        for (; inner + direction >= 0 && inner + direction < std::ssize(even); inner += direction) {
            if (const TrialResult& outer = even[inner + direction]; outer.loss > level) {
                const double share = (level - even[inner].loss) / (outer.loss - even[inner].loss);
                return std::pair(between(spacing, even[inner].value, outer.value, share), true);
            }
        }
        return std::pair(even[inner].value, false);
    };
    GoodStretch stretch{.best = results[best].value, .bestLoss = bestLoss};
    const auto isWorse = [&](const TrialResult& result) { return result.loss > results[bottom].loss; };
    stretch.bracketed = std::any_of(results.begin(), results.begin() + bottom, isWorse) &&
                        std::any_of(results.begin() + bottom, results.end(), isWorse);
    const double alike = std::clamp(noise, slack, 5 * slack);
    std::tie(stretch.low, stretch.endsBelow) = edge(-1, alike);
    std::tie(stretch.high, stretch.endsAbove) = edge(1, alike);
    if (const auto broken = firstAbove(0.1);
        isShort && margin > 1 && broken != results.end() && broken->value / margin < stretch.high) {
        stretch.cliff = broken->value;
        stretch.high = broken->value / margin;
        stretch.low = std::min(stretch.low, stretch.high / 1.5);
    }
    const auto isInside = [&](const TrialResult& result) {
        return result.value >= stretch.low && result.value <= stretch.high;
    };
    stretch.isPlateau = spacing == Spacing::Log && stretch.high >= 8 * stretch.low &&
                        std::ranges::count_if(results, isInside) >= 3;
    // The middle of a stretch moves far less from seed to seed than its best trial.
    const auto [low, high] = isShort ? std::pair(stretch.low, stretch.high)
                                     : std::pair(edge(-1, slack / 2).first, edge(1, slack / 2).first);
    stretch.middle = between(spacing, low, high, 0.5);
    // Far along a plateau there is nothing to gain, and a cliff to meet.
    stretch.middle = stretch.isPlateau ? std::min(stretch.middle, 4 * low) : stretch.middle;
    return stretch;
}

} // namespace lrlab
