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
    : samples_(std::move(samples)), design_(std::move(design)), offsets_(std::move(offsets)) {
    std::set<double> levels;
    for (std::size_t i = 0; i < samples_.size(); i += 1 + samples_.size() / 200) {
        levels.insert(std::abs(samples_[i].rate));
    }
    levels.erase(0);
    // A few round values are round because they were meant to be, and not because the log rounds.
    int digits = levels.size() < 5 ? 5 : 2;
    double lastPlace = HUGE_VAL;
    for (const double level : levels) {
        const int own = digitsOf(level);
        digits = std::max(digits, own);
        lastPlace = std::min(lastPlace, std::pow(10.0, std::floor(std::log10(level)) + 1 - own));
    }
    const double highest = levels.empty() ? 0 : *levels.rbegin();
    // A Trainer's folder has floats only since its last checkpoint.
    const bool isSingle = std::ranges::any_of(levels, isSinglePrecision) ||
                          (samples_.back().rate > 0 && isSinglePrecision(samples_.back().rate));
    relative_ = 0.51 * std::pow(10.0, 1 - digits);
    // A design with so many turns was itself fitted to a log, and a float is only so exact.
    const double drift = design_.turns().size() > 128 ? 2e-5 : (isSingle || digits < 10 ? 1e-6 : 1e-9);
    absolute_ = std::max(drift * highest, levels.size() < 5 ? 0 : 0.51 * lastPlace);
}

double RateMatch::toleranceOf(double rate) const { return std::max(absolute_, relative_ * std::abs(rate)); }

bool RateMatch::isAt(double rate, Step step, double scale) const {
    const double tolerance = toleranceOf(rate);
    const double wanted = scale * design_.at(std::max<Step>(0, step));
    if (step == design_.steps() && step > 1) {
        // The curve's end value, which no update gets.
        return std::abs(rate - wanted) <= tolerance + 3 * std::abs(scale * design_.at(step - 2) - wanted);
    }
    return std::abs(rate - wanted) <= tolerance;
}

std::size_t RateMatch::firstMiss(const Theory& theory, std::size_t from, bool passesEnd, double scale) const {
    std::size_t furthest = from;
    for (const Step offset : offsets_) {
        const auto fits = [&](const Sample& sample) {
            const Step step = theory(std::max<Step>(0, sample.step + offset));
            return (passesEnd && step >= design_.steps()) || isAt(sample.rate, step, scale);
        };
        const auto miss = std::ranges::find_if_not(samples_ | std::views::drop(from), fits);
        furthest = std::max(furthest, static_cast<std::size_t>(miss - samples_.begin()));
        if (furthest == samples_.size()) {
            break;
        }
    }
    return furthest;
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
