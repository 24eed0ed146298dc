#include "core/logs/rate_match.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lrlab {
namespace {

int digitsOf(double value) {
    int digits = 1;
    while (digits < 12 && roundToDigits(value, digits) != value) {
        ++digits;
    }
    return digits;
}

} // namespace

RateMatch::RateMatch(std::vector<Sample> samples, Curve design, std::vector<Step> offsets)
    : samples_(std::move(samples)), design_(std::move(design)), peakStep_(design_.highestStep()),
      offsets_(std::move(offsets)) {
    std::set<double> levels;
    std::set<double> designed;
    for (std::size_t i = 0; i < samples_.size(); i += 1 + samples_.size() / 200) {
        levels.insert(std::abs(samples_[i].rate));
        designed.insert(design_.at(samples_[i].step));
    }
    levels.erase(0);
    int digits = 1;
    double lastPlace = HUGE_VAL;
    for (const double level : levels) {
        const int own = digitsOf(level);
        digits = std::max(digits, own);
        lastPlace = std::min(lastPlace, std::pow(10.0, std::floor(std::log10(level)) + 1 - own));
    }
    // A few very round values are so because they were meant to be, and not because the log rounds.
    const bool mayRound = digits + std::ssize(levels) >= (digits > 1 ? 4 : 6) ||
                          (levels.size() > 2 && designed.size() > 3 * levels.size());
    digits = mayRound ? std::max(digits, 2) : 6;
    const double highest = levels.empty() ? 0 : *levels.rbegin();
    // A Trainer's folder has floats only since its last checkpoint.
    const bool isSingle = std::ranges::any_of(levels, isSinglePrecision) ||
                          (samples_.back().rate > 0 && isSinglePrecision(samples_.back().rate));
    relative_ = 0.51 * std::pow(10.0, 1 - digits);
    // A design with so many turns was itself fitted to a log, and a float is only so exact.
    const double drift = design_.turns().size() > 128 ? 2e-5 : (isSingle || digits < 10 ? 1e-6 : 1e-9);
    absolute_ = std::max(drift * highest, mayRound && !levels.empty() ? 0.51 * lastPlace : 0);
}

double RateMatch::toleranceOf(double rate) const { return std::max(absolute_, relative_ * std::abs(rate)); }

bool RateMatch::gives(const Theory& theory, Step step, double rate) const {
    const Step designed = theory.stepAt(std::max<Step>(0, step));
    const auto isAt = [&](Step place) {
        const double wanted = theory.scale * design_.at(place);
        // At its end a curve has a value that no update gets.
        const double beyond =
            place == design_.steps() ? 3 * std::abs(theory.scale * design_.at(place - 2) - wanted) : 0;
        return std::abs(rate - wanted) <= toleranceOf(rate) + beyond;
    };
    if (designed < design_.steps() || !theory.overruns) {
        return isAt(designed);
    }
    const Step fall = design_.steps() - peakStep_;
    const Step phase = (designed - peakStep_) % (2 * fall);
    return rate == 0 || (theory.fallsFurther && rate < theory.scale * design_.at(designed)) ||
           isAt(design_.steps()) || isAt(peakStep_ + std::min(phase, 2 * fall - phase));
}

RateMatch::Miss RateMatch::firstMiss(const Theory& theory, std::size_t from) const {
    Miss furthest{from, offsets_.front()};
    for (const Step offset : offsets_) {
        const auto fits = [&](const Sample& sample) {
            return gives(theory, sample.step + offset, sample.rate);
        };
        const auto miss = static_cast<std::size_t>(
            std::ranges::find_if_not(samples_ | std::views::drop(from), fits) - samples_.begin());
        furthest = miss > furthest.index ? Miss{miss, offset} : furthest;
        if (miss == samples_.size()) {
            break;
        }
    }
    return furthest;
}

std::optional<Step> RateMatch::skipsUnder(const Theory& theory) const {
    Step skips = -1;
    for (const Sample& sample : samples_) {
        while (!gives(theory, sample.step - skips, sample.rate)) {
            if (++skips > mostSkipsBy(sample.step)) {
                return std::nullopt;
            }
        }
    }
    return std::max<Step>(0, skips);
}

std::vector<Step> RateMatch::stepsWith(double rate) const {
    constexpr std::size_t most = 64;
    std::vector<Step> steps;
    const std::vector<Step>& turns = design_.turns();
    for (std::size_t i = 0; i + 1 < turns.size() && steps.size() < most; ++i) {
        Step before = turns[i];
        Step after = turns[i + 1];
        const auto [low, high] = std::minmax({design_.at(before), design_.at(after)});
        if (rate < low - toleranceOf(rate) || rate > high + toleranceOf(rate)) {
            continue;
        }
        const bool rises = design_.at(before) < design_.at(after);
        while (after - before > 1) {
            const Step middle = (before + after) / 2;
            ((design_.at(middle) < rate) == rises ? before : after) = middle;
        }
        steps.push_back(std::abs(design_.at(before) - rate) <= std::abs(design_.at(after) - rate) ? before
                                                                                                  : after);
    }
    return steps;
}

std::vector<RateMatch::Sample> RateMatch::telling(std::size_t from) const {
    std::vector<Sample> moved;
    for (std::size_t i = std::max<std::size_t>(from, 1); i < samples_.size(); ++i) {
        if (samples_[i].rate != samples_[i - 1].rate && samples_[i].rate > 0) {
            moved.push_back(samples_[i]);
        }
    }
    std::vector<Sample> few;
    for (const double share : {0.0, 0.02, 0.1, 0.3, 0.6, 1.0}) {
        if (!moved.empty()) {
            few.push_back(moved[static_cast<std::size_t>(share * static_cast<double>(moved.size() - 1))]);
        }
    }
    return few;
}

} // namespace lrlab
