#pragma once

#include "core/base/limits.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lrlab {

/// What gives percentages and epochs their meaning.
struct Timeline {
    Step steps = 0;
    std::optional<Step> stepsPerEpoch;

    bool operator==(const Timeline&) const = default;
};

/// A length or position in steps, percent of the run or epochs. It is kept as a decimal fraction, so
/// that 29% of 100 is 29.
class Duration {
public:
    enum class Unit : std::uint8_t { Steps, Percent, Epochs };

    static Duration ofSteps(Step steps);
    /// Empty when `amount` is negative, huge, or a fraction of a step.
    static std::optional<Duration> of(double amount, Unit unit);
    /// Reads `120`, `120 steps`, `10%`, `2ep` or `1.5 epochs`.
    static std::optional<Duration> parse(std::string_view text);
    /// The shortest way to say `steps` in that unit; in steps when the timeline has no epochs.
    static Duration spanning(Step steps, Unit unit, const Timeline& timeline);

    Unit unit() const { return unit_; }
    double amount() const;
    /// As a project file spells it: `120`, `10%`, `2ep`.
    std::string text() const;
    /// As a sentence spells it: `120 steps`, `10 %`, `2 epochs`.
    std::string label() const;
    /// Rounded down. Epochs on a timeline that has none are an InputError at `path`.
    Step steps(const Timeline& timeline, const std::string& path) const;

    bool operator==(const Duration&) const = default;

private:
    Unit unit_ = Unit::Steps;
    std::int64_t numerator_ = 0;
    std::int64_t denominator_ = 1;
};

using Durations = std::vector<Duration>;

} // namespace lrlab
