#include "core/data/table/counter_tally.h"

#include "core/base/limits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {

void CounterTally::add(double value, std::uint64_t row) {
    if (value != std::floor(value) || std::abs(value) > limits::wholeNumber) {
        ruleOut();
        return;
    }
    const auto whole = static_cast<std::int64_t>(value);
    followSteps(whole);
    if (!mayBeDistinct_) {
        return;
    }
    seen_.emplace_back(whole, row);
    if (seen_.size() == nextCheck_) {
        nextCheck_ *= 4;
        mayBeDistinct_ = places() <= 2 * mostRows_ && countDistinct() > 0;
        seen_ = mayBeDistinct_ ? std::move(seen_) : decltype(seen_)();
    }
}

void CounterTally::followSteps(std::int64_t value) {
    constexpr int mostRestarts = 4;
    if (rows_++ == 0) {
        first_ = low_ = high_ = value;
    } else if (value != last_ + 1) {
        mayRestart_ = mayRestart_ && value == first_ && ++restarts_ <= mostRestarts;
    }
    spacing_ = spacing_ == 1 ? 1 : std::gcd(spacing_, value - first_);
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    last_ = value;
}

void CounterTally::ruleOut() {
    mayBeDistinct_ = mayRestart_ = false;
    seen_ = decltype(seen_)();
}

double CounterTally::places() const {
    return static_cast<double>(high_ - low_) / static_cast<double>(std::max<std::int64_t>(spacing_, 1)) + 1;
}

std::size_t CounterTally::countDistinct() {
    std::ranges::sort(seen_);
    seen_.erase(std::ranges::unique(seen_).begin(), seen_.end());
    std::size_t distinct = 0;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
        distinct += i == 0 || seen_[i].first != seen_[i - 1].first ? 1 : 0;
    }
    return 20 * distinct >= 19 * seen_.size() ? distinct : 0;
}

bool CounterTally::isCounter(bool targetIsNumeric) {
    constexpr std::int64_t mostSettings = 100;
    if (targetIsNumeric && (spacing_ > 1 || (low_ != 0 && low_ != 1 && rows_ <= mostSettings))) {
        return false;
    }
    // Such as each age for each sex. Rounds of one length give nothing away.
    if (mayRestart_ && restarts_ > 0 && rows_ == (restarts_ + 1) * (high_ - low_ + 1)) {
        return false;
    }
    // A few rows can look like anything, and the days of a year start again too.
    constexpr std::int64_t fewestInOrder = 8;
    constexpr std::size_t fewestInDisorder = 30;
    constexpr std::int64_t shortestRestarting = 61;
    const bool countsDays = high_ >= 364 && high_ <= 366;
    if (mayRestart_ && (restarts_ == 0 ? rows_ >= fewestInOrder
                                       : first_ <= 1 && high_ >= shortestRestarting && !countsDays)) {
        return true;
    }
    const std::size_t distinct = mayBeDistinct_ ? countDistinct() : 0;
    return distinct >= fewestInDisorder && places() <= 2 * static_cast<double>(distinct);
}

} // namespace lrlab
