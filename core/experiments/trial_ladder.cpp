#include "core/experiments/trial_ladder.h"

#include "core/analysis/seed_spread.h"
#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// With room for this many, the longest trials begin with a wide scan, since overfitting can leave a second
/// valley.
constexpr Step ampleTrials = 16;
constexpr Step decayTrialCount = 5;
constexpr Step repeatedSeeds = 3;

BestAtLength bestAtLength(const TrialLadder::Reading& reading) {
    const GoodStretch& stretch = reading.stretch;
    return {reading.steps, stretch.middle,
            (stretch.bracketed ? 0.15 : 0.4) + 0.1 * std::log(stretch.high / stretch.low)};
}

} // namespace

TrialLadder::TrialLadder(Terms terms) : terms_(std::move(terms)) { planRungs(); }

void TrialLadder::planRungs() {
    const Step whole = terms_.runSteps;
    const Step shortest = std::min({whole, firstLength, terms_.firstBudget / firstTrials});
    constexpr Step tooShort = 20;
    if (shortest < std::min(whole, tooShort)) {
        return;
    }
    rungs_.push_back({shortest, shortest * firstTrials, terms_.first});
    const Step left = terms_.budget - rungs_.front().until;
    const bool reaches = left >= fewestWholeRuns * whole;
    const Step longest = reaches ? whole : std::min(whole, 2 * left / 13);
    if (longest < std::min(whole, 3 * shortest / 2)) {
        return;
    }
    // Those between get what the longest leave over, five trials each.
    const Step kept =
        reaches ? std::max(std::min(left / whole, Step{5}), 3 * (left / whole) / 4) * whole : 5 * longest;
    const Step spare = std::max<Step>(0, left - kept);
    std::vector<Step> lengths;
    for (Step steps = std::min(longest / 4, spare / 6); steps >= 2 * shortest; steps /= 5) {
        lengths.insert(lengths.begin(), steps);
    }
    for (const Step steps : lengths) {
        const Step until = std::min(rungs_.back().until + 6 * steps, rungs_.front().until + spare);
        rungs_.push_back({steps, until});
    }
    rungs_.push_back({longest, terms_.budget});
}

Step TrialLadder::expectedSteps() const {
    if (rungs_.size() < 2) {
        return rungs_.empty() ? 0 : rungs_.front().until;
    }
    return std::min(terms_.budget, rungs_[rungs_.size() - 2].until + 24 * rungs_.back().steps);
}

Step TrialLadder::roomIn(const Rung& rung) const { return (rung.until - spent_) / rung.steps; }

void TrialLadder::open(Rung& rung) const {
    TrialSearch& search = rung.search = terms_.first;
    search.isShort = false;
    search.margin = std::min(search.margin, 2.0);
    const Spacing spacing = search.spacing;
    const double first = placeOf(spacing, search.first);
    const double last = placeOf(spacing, search.last);
    const std::vector<Reading> known = readings();
    const double middle =
        known.empty()
            ? (first + last) / 2
            : placeOf(spacing, known.back().stretch.middle * trend().factor(known.back().steps, rung.steps));
    const bool ofRate = terms_.expected.has_value();
    const double stride = ofRate ? std::log(2) : (last - first) / 6;
    const Step room = roomIn(rung);
    search.opening = room > fewestWholeRuns ? 3 : 2;
    double low = middle - stride * static_cast<double>(search.opening - 1) / 2;
    double high = 2 * middle - low;
    if (room >= ampleTrials && ofRate) {
        const double wide = std::log(3);
        const double ofShortest = known.empty() ? middle : std::log(known.front().stretch.middle);
        const double above = std::clamp(std::ceil((ofShortest - middle) / wide) + 2, 2.0, 6.0);
        low = middle - 2 * wide;
        high = middle + above * wide;
        search.opening = 3 + static_cast<Step>(above);
        search.halvings = 2;
    } else if (terms_.mayOverfit && known.size() == 1 && search.opening == 3) {
        const double ofShorter = std::log(known.back().stretch.middle);
        low = std::min(low, ofShorter - std::log(static_cast<double>(rung.steps) /
                                                 static_cast<double>(known.back().steps)));
        search.halvings = 2;
    }
    search.first = std::clamp(tidyValue(spacing, valueAt(spacing, low), 2), search.lowest, search.highest);
    search.last = std::clamp(tidyValue(spacing, valueAt(spacing, high), 2), search.lowest, search.highest);
}

TrialSearch TrialLadder::fitted(TrialSearch search, std::optional<Step> steps) const {
    double best = std::numeric_limits<double>::infinity();
    double lowest = best;
    for (const TrialOutcome& one : outcomes_) {
        if (one.setup.steps == steps.value_or(one.setup.steps) && !one.setup.decay) {
            best = std::min(best, one.loss);
            lowest = std::min(lowest, one.trainingLoss);
        }
    }
    // Validation rows may be harder than the others from the start, or a run may overfit past where it began.
    // The fall is then the training loss's.
    if (std::isfinite(best) && best >= search.startingLoss) {
        const double fall = search.startingLoss - lowest;
        search.startingLoss = fall > 0.1 * std::abs(search.startingLoss) ? best + fall : search.startingLoss;
    }
    return search;
}

std::map<double, Numbers> TrialLadder::evenLossesAt(Step steps) const {
    std::map<double, std::map<Step, double>> losses;
    for (const auto& [setup, loss, trainingLoss] : outcomes_) {
        if (setup.steps == steps && !setup.decay) {
            losses[setup.value][setup.seed] = loss;
        }
    }
    // A seed's luck is shared by its trials, and is taken out so that repeated values compare with the
    // others.
    std::map<Step, Numbers> luck;
    for (const auto& [value, bySeed] : losses) {
        for (const auto& [seed, loss] : bySeed) {
            const double gap = loss - bySeed.begin()->second;
            luck[seed].push_back(std::isfinite(gap) ? gap : 0);
        }
    }
    std::map<double, Numbers> even;
    for (const auto& [value, bySeed] : losses) {
        for (const auto& [seed, loss] : bySeed) {
            even[value].push_back(loss - median(luck[seed]));
        }
    }
    return even;
}

std::vector<TrialResult> TrialLadder::resultsAt(Step steps) const {
    std::vector<TrialResult> results;
    for (const auto& [value, even] : evenLossesAt(steps)) {
        const double worst = std::ranges::max(even);
        // A loss that is never negative stays so.
        results.push_back(
            {value, std::isfinite(worst) ? std::max(mean(even), std::min(0.0, even.front())) : worst});
    }
    return terms_.expected ? fitted(terms_.first, steps).withoutFlukes(results) : results;
}

double TrialLadder::noiseAt(Step steps) const {
    Numbers deviations;
    for (const auto& [value, even] : evenLossesAt(steps)) {
        if (even.size() > 1 && std::isfinite(std::ranges::max(even))) {
            deviations.push_back(spreadOf(even).deviation);
        }
    }
    return deviations.empty() ? 0 : median(deviations);
}

std::vector<TrialSetup> TrialLadder::repeats(const Rung& rung) const {
    std::vector<TrialResult> results = resultsAt(rung.steps);
    const std::optional<GoodStretch> stretch = fitted(rung.search, rung.steps).read(results);
    if (!terms_.seedsDiffer || !stretch || rung.search.isShort) {
        return {};
    }
    std::ranges::stable_sort(results, {}, &TrialResult::loss);
    const Step room = roomIn(rung) - (terms_.curingDecay && beforeOverfitting() ? decayTrialCount : 0);
    results.resize(std::clamp<Step>(room, 0, std::min<Step>(5, std::ssize(results))));
    for (Step seed = 1; seed < repeatedSeeds && results.size() >= 3; ++seed) {
        std::vector<TrialSetup> setups;
        for (const TrialResult& result : results) {
            const auto isIt = [&](const TrialOutcome& one) {
                return one.setup.steps == rung.steps && one.setup.value == result.value &&
                       one.setup.seed == seed;
            };
            if (std::isfinite(result.loss) && std::ranges::none_of(outcomes_, isIt)) {
                setups.push_back({result.value, rung.steps, seed});
            }
        }
        if (!setups.empty()) {
            return setups;
        }
    }
    return {};
}

std::vector<TrialSetup> TrialLadder::decayTrials() const {
    const std::optional<Reading> shorter = beforeOverfitting();
    const Rung& rung = rungs_.back();
    if (!shorter || !terms_.curingDecay || rung.steps != terms_.runSteps) {
        return {};
    }
    // Decay does the holding back, so the peak can be the one that trains well.
    const Reading shortest = readings().front();
    const double peak = roundToDigits(
        shortest.stretch.middle * terms_.expected.value_or(LengthTrend()).factor(shortest.steps, rung.steps),
        2);
    const double decay = terms_.curingDecay(peak);
    std::vector<TrialResult> results;
    for (const TrialOutcome& outcome : outcomes_) {
        if (outcome.setup.decay) {
            results.push_back({*outcome.setup.decay, outcome.loss});
        }
    }
    const TrialSearch search{.first = roundToDigits(decay / 3, 1),
                             .last = roundToDigits(decay * 3, 1),
                             .opening = 3,
                             .startingLoss = std::numeric_limits<double>::max(),
                             .isShort = false};
    std::vector<TrialSetup> setups;
    for (const double value :
         search.next(results, std::min(roomIn(rung), decayTrialCount + 2 - std::ssize(results)))) {
        setups.push_back({peak, rung.steps, 0, value});
    }
    return setups;
}

bool TrialLadder::learnsByHeart(const TrialOutcome& longer, const TrialOutcome& shorter) const {
    const double slack = tolerance(shorter.loss);
    return longer.trainingLoss < shorter.trainingLoss - slack && longer.loss > shorter.loss + 2 * slack;
}

std::optional<TrialSetup> TrialLadder::underOverfitting(const Rung& rung) const {
    const TrialOutcome* lowest = nullptr;
    const TrialOutcome* shorter = nullptr;
    for (const TrialOutcome& one : outcomes_) {
        if (one.setup.steps == rung.steps && (!lowest || one.setup.value < lowest->setup.value)) {
            lowest = &one;
        } else if (one.setup.steps < rung.steps && (!shorter || one.loss < shorter->loss)) {
            shorter = &one;
        }
    }
    if (!terms_.expected || !lowest || !shorter || roomIn(rung) < 1 || !learnsByHeart(*lowest, *shorter)) {
        return std::nullopt;
    }
    return TrialSetup{roundToDigits(lowest->setup.value / 4, 2), rung.steps};
}

std::vector<TrialSetup> TrialLadder::choose() {
    while (!rungs_.empty() && !curing_) {
        const Rung& rung = rungs_[current_];
        if (const std::optional<TrialSetup> lower = underOverfitting(rung)) {
            return {*lower};
        }
        std::vector<TrialSetup> setups;
        const std::vector<TrialResult> known = resultsAt(rung.steps);
        // The first trials may have been of the whole run already.
        const bool isNew = current_ > 0 && outcomes_.size() == openedAt_;
        for (const double value :
             fitted(rung.search, rung.steps).next(isNew ? std::vector<TrialResult>() : known, roomIn(rung))) {
            if (std::ranges::count(known, value, &TrialResult::value) +
                    std::ranges::count(setups, value, &TrialSetup::value) ==
                0) {
                setups.push_back({value, rung.steps});
            }
        }
        const bool isLast = current_ + 1 == rungs_.size();
        setups = setups.empty() && isLast ? repeats(rung) : setups;
        if (!setups.empty()) {
            return setups;
        }
        curing_ = isLast;
        if (!isLast) {
            open(rungs_[++current_]);
            openedAt_ = outcomes_.size();
        }
    }
    return rungs_.empty() ? std::vector<TrialSetup>() : decayTrials();
}

std::vector<TrialSetup> TrialLadder::next() {
    std::vector<TrialSetup> setups = choose();
    for (const TrialSetup& setup : setups) {
        spent_ += setup.steps;
    }
    over_ = setups.empty();
    return setups;
}

std::vector<TrialLadder::Reading> TrialLadder::readings() const {
    std::vector<Reading> all;
    for (std::size_t i = 0; i < std::min(current_ + 1, rungs_.size()); ++i) {
        const Rung& rung = rungs_[i];
        const auto stretch = fitted(rung.search, rung.steps).read(resultsAt(rung.steps), noiseAt(rung.steps));
        const bool isSettled = i < current_ || curing_;
        if (!stretch || !(isSettled || (stretch->bracketed && (stretch->endsBelow || stretch->endsAbove)))) {
            continue;
        }
        const auto isOfRung = [&](const TrialOutcome& one) {
            return one.setup.steps == rung.steps && !one.setup.decay;
        };
        std::erase_if(all, [&](const Reading& earlier) { return earlier.steps == rung.steps; });
        all.push_back({rung.steps, std::ranges::count_if(outcomes_, isOfRung), *stretch});
    }
    return all;
}

LengthTrend TrialLadder::trend() const {
    const std::vector<Reading> known = readings();
    if (!terms_.expected || known.size() < 2) {
        return terms_.expected.value_or(LengthTrend());
    }
    // What was expected holds on tasks that do not overfit, and the measurement may show that this one does.
    const LengthTrend expected{terms_.expected->power, 2 * terms_.expected->doubt};
    return measuredTrend(expected, bestAtLength(known[known.size() - 2]), bestAtLength(known.back()));
}

TrialOutcome TrialLadder::bestOf(const Reading& reading) const {
    return std::ranges::min(outcomes_, {}, [&](const TrialOutcome& one) {
        const bool isGood = one.setup.value >= reading.stretch.low && one.setup.value <= reading.stretch.high;
        return std::tuple(one.setup.steps != reading.steps || !one.setup.isPlain(), !isGood, one.loss);
    });
}

std::optional<TrialOutcome> TrialLadder::bestDecayed() const {
    const TrialOutcome best = std::ranges::min(
        outcomes_, {}, [](const TrialOutcome& one) { return std::pair(!one.setup.decay, one.loss); });
    return best.setup.decay ? std::optional(best) : std::nullopt;
}

std::optional<TrialLadder::Reading> TrialLadder::beforeOverfitting() const {
    const std::vector<Reading> known = readings();
    if (known.size() < 2 || !terms_.offersRemedies) {
        return std::nullopt;
    }
    const auto bestLoss = [this](const Reading& reading) { return bestOf(reading).loss; };
    const Reading shorter = std::ranges::min(std::span(known).first(known.size() - 1), {}, bestLoss);
    const TrialOutcome before = bestOf(shorter);
    double harm = 0;
    for (const TrialOutcome& one : outcomes_) {
        if (one.setup.steps == known.back().steps && !one.setup.decay && learnsByHeart(one, before)) {
            harm = std::max(harm, one.loss - before.loss);
        }
    }
    // More steps bring next to nothing at any rate, and where they fit the training rows better they do harm.
    const double gain = before.loss - bestLoss(known.back());
    const double slight = std::min(harm / 20, std::abs(before.loss) / 10);
    const bool overfits = harm > 0 && gain < std::max(2 * tolerance(before.loss), slight);
    return overfits ? std::optional(shorter) : std::nullopt;
}

} // namespace lrlab
