#include "core/logs/diagnosis.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

namespace lrlab {
namespace {

using Sample = RateMatch::Sample;

using Theory = RateMatch::Theory;
using Test = std::function<bool(const Theory&)>;

Theory laggingBy(Step lag) {
    return {[lag](Step step) { return step - lag; }};
}

/// The one with the fewest digits that passes, since people choose round numbers.
std::optional<double> roundestNear(double guess, const std::function<bool(double)>& passes) {
    for (int digits = 1; digits <= 9; ++digits) {
        if (const double rounded = roundToDigits(guess, digits);
            rounded > 0 && std::isfinite(rounded) && passes(rounded)) {
            return rounded;
        }
    }
    return std::nullopt;
}

std::optional<double> scaleOf(const RateMatch& match, const Test& holds) {
    const auto isFactor = [&](double factor) {
        return std::abs(factor - 1) > 1e-4 && holds({.scale = factor});
    };
    const Sample top = std::ranges::max(match.samples(), {}, &Sample::rate);
    for (const Step offset : match.offsets()) {
        const double guess = top.rate / match.design().at(std::max<Step>(0, top.step + offset));
        if (const auto scale = roundestNear(guess, isFactor)) {
            return scale;
        }
    }
    return std::nullopt;
}

/// Each telling sample's step, with each step at which the design has its rate.
std::vector<std::pair<Step, Step>> sightings(const RateMatch& match, std::size_t from = 0) {
    std::vector<std::pair<Step, Step>> all;
    for (const Sample& sample : match.telling(from)) {
        for (const Step designed : match.stepsWith(sample.rate)) {
            for (const Step offset : match.offsets()) {
                all.emplace_back(sample.step + offset, designed);
            }
        }
    }
    return all;
}

std::optional<double> paceOf(const RateMatch& match, std::optional<Step> epoch, const Test& holds) {
    // Once the design is over, a rate that stays put says nothing of how fast it got there.
    const std::vector<Sample> telling = match.telling();
    const Step firstMove = telling.empty() ? 0 : telling.front().step;
    const auto isFaster = [&](Step times) {
        const bool movesWithin = times * firstMove < match.design().steps();
        return times > 1 && firstMove > 0 && (movesWithin || telling.back().step > firstMove) &&
               holds({[=](Step step) { return step * times; }, 1, true, movesWithin});
    };
    const auto isSlower = [&](Step every) {
        return every > 1 && holds({[=](Step step) { return step / every; }});
    };
    if (epoch && match.samples().back().step >= *epoch && isSlower(*epoch)) {
        return 1.0 / static_cast<double>(*epoch);
    }
    if (epoch && isFaster(*epoch)) {
        return static_cast<double>(*epoch);
    }
    std::set<double> guesses{2, 3, 4, 6, 8, 16, 32, 64, 0.5, 0.25, 0.125, 0.0625};
    for (const auto& [step, designed] : sightings(match)) {
        if (step > 0 && designed > 0) {
            guesses.insert(static_cast<double>(designed) / static_cast<double>(step));
        }
    }
    for (const double guess : guesses) {
        if (isFaster(std::llround(guess))) {
            return std::round(guess);
        }
        if (const auto every = roundestNear(1 / guess, [&](double steps) {
                return steps == std::floor(steps) && isSlower(std::llround(steps));
            })) {
            return 1 / *every;
        }
    }
    return std::nullopt;
}

/// How far the design lags behind the run from sample `from` on, where that holds for longest; and for how
/// long.
std::pair<Step, std::size_t> bestLag(const RateMatch& match, std::size_t from, Step least, Step most) {
    std::set<Step> lags;
    for (const auto& [step, designed] : sightings(match, from)) {
        lags.insert(step - designed);
    }
    // In the middle, since the offsets either side pass too.
    std::vector<Step> best{0};
    std::size_t furthest = from;
    for (const Step lag : lags) {
        const std::size_t miss =
            lag < least || lag > most ? from : match.firstMiss(laggingBy(lag), from).index;
        if (miss > furthest) {
            best.clear();
            furthest = miss;
        }
        if (miss == furthest && miss > from) {
            best.push_back(lag);
        }
    }
    return {best[best.size() / 2], furthest};
}

std::optional<double> restartOf(const RateMatch& match, std::size_t miss) {
    constexpr int mostRestarts = 50;
    const std::vector<Sample>& samples = match.samples();
    std::optional<double> first;
    Step earliest = 2;
    // A resumed run may begin a log of its own.
    if (const Step begun = samples.front().step;
        miss == 0 && begun > mostSkipsBy(begun) && samples.size() > 1) {
        const auto [start, next] =
            bestLag(match, 0, std::max(mostSkipsBy(begun), 2 * begun - samples[1].step - 1), begun + 1);
        return next == samples.size() ? std::optional(static_cast<double>(start)) : std::nullopt;
    }
    for (int count = 0; miss < samples.size() && miss > 0 && count < mostRestarts; ++count) {
        const auto [start, next] =
            bestLag(match, miss, std::max(earliest, samples[miss - 1].step - 1), samples[miss].step + 1);
        if (next < (first ? std::min(miss + 2, samples.size()) : miss + 2)) {
            return std::nullopt;
        }
        first = first.value_or(start);
        earliest = start + 1;
        miss = next;
    }
    return miss == samples.size() ? first : std::nullopt;
}

} // namespace

const char* causeName(RateFault fault) {
    return std::array{"none", "pace", "delay", "scale", "restart", "other"}.at(
        static_cast<std::size_t>(fault));
}

Diagnosis diagnose(const RateMatch& match, std::optional<Step> epoch) {
    const std::vector<Sample>& samples = match.samples();
    const RateMatch::Miss miss = match.firstMiss({});
    if (miss.index == samples.size()) {
        return {.miss = miss};
    }
    const Test exactly = [&](const Theory& theory) { return match.holds(theory); };
    const Test withSkips = [&](const Theory& theory) { return match.skipsUnder(theory).has_value(); };
    const auto steadyDelay = [&](Step most) -> std::optional<double> {
        const auto [lag, next] = bestLag(match, 0, 1, most);
        return next == samples.size() ? std::optional(static_cast<double>(lag)) : std::nullopt;
    };
    const auto skips = [&]() -> std::optional<double> {
        const Step count = match.skipsUnder({}).value_or(0);
        return count > 0 ? std::optional(static_cast<double>(count)) : std::nullopt;
    };
    // The plainest first.
    const std::vector<std::pair<RateFault, std::function<std::optional<double>()>>> theories{
        {RateFault::Scale, [&] { return scaleOf(match, exactly); }},
        {RateFault::Pace, [&] { return paceOf(match, epoch, exactly); }},
        {RateFault::Delay, [&] { return steadyDelay(mostSkipsBy(samples.back().step)); }},
        {RateFault::Delay, skips},
        {RateFault::Restart, [&] { return restartOf(match, miss.index); }},
        {RateFault::Delay, [&] { return steadyDelay(samples.back().step); }},
        {RateFault::Scale, [&] { return scaleOf(match, withSkips); }},
        {RateFault::Pace, [&] { return paceOf(match, epoch, withSkips); }}};
    // Only a factor can be told from a rate that never changes, once it should have for some time.
    const bool isFlat =
        std::ranges::adjacent_find(samples, std::not_equal_to(), &Sample::rate) == samples.end() &&
        samples.size() - miss.index > 2;
    // Some theory fits any one rate.
    const std::size_t tried = samples.size() == 1 ? 0 : (isFlat ? 1 : theories.size());
    for (const auto& [fault, amountOf] : theories | std::views::take(tried)) {
        if (const std::optional<double> amount = amountOf()) {
            return {fault, *amount, miss};
        }
    }
    return {RateFault::Other, static_cast<double>(samples[miss.index].step), miss};
}

} // namespace lrlab
