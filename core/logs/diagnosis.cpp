#include "core/logs/diagnosis.h"

#include <algorithm>
#include <array>
#include <set>

namespace lrlab {
namespace {

using Sample = RateMatch::Sample;

Step asDesigned(Step step) { return step; }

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

std::optional<double> scaleOf(const RateMatch& match) {
    const Sample top = std::ranges::max(match.samples(), {}, &Sample::rate);
    for (const Step offset : match.offsets()) {
        const double guess = top.rate / match.design().at(std::max<Step>(0, top.step + offset));
        if (const auto scale =
                roundestNear(guess, [&](double factor) { return match.holds(asDesigned, false, factor); })) {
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

std::optional<double> paceOf(const RateMatch& match, std::optional<Step> epoch) {
    // A pace that leaves the design before the third sample would explain anything.
    const Step third = match.samples()[std::min<std::size_t>(2, match.samples().size() - 1)].step;
    const auto isFaster = [&](Step times) {
        return times > 1 && times * third < match.design().steps() &&
               match.holds([=](Step step) { return step * times; }, true);
    };
    const auto isSlower = [&](Step every) {
        return every > 1 && match.holds([=](Step step) { return step / every; }, true);
    };
    if (epoch && match.samples().back().step >= *epoch && isSlower(*epoch)) {
        return 1.0 / static_cast<double>(*epoch);
    }
    std::set<double> guesses;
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

/// The scaler skips some updates while it finds its scale, and now and then after that.
std::optional<double> growingDelayOf(const RateMatch& match) {
    Step delay = -1;
    for (const Sample& sample : match.samples()) {
        const Step most = 24 + sample.step / 500;
        while (delay <= most && !match.isAt(sample.rate, sample.step - delay)) {
            ++delay;
        }
        if (delay > most) {
            return std::nullopt;
        }
    }
    return delay > 0 ? std::optional(static_cast<double>(delay)) : std::nullopt;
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
            lag < least || lag > most ? from : match.firstMiss([=](Step step) { return step - lag; }, from);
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
    for (int count = 0; miss < samples.size() && miss > 0 && count < mostRestarts; ++count) {
        const auto [start, next] =
            bestLag(match, miss, std::max(earliest, samples[miss - 1].step - 1), samples[miss].step + 1);
        if (next < std::min(miss + 2, samples.size())) {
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
    const std::size_t miss = match.firstMiss(asDesigned);
    if (miss == match.samples().size()) {
        return {.agreeing = miss};
    }
    const auto steadyDelay = [&]() -> std::optional<double> {
        const auto [lag, next] = bestLag(match, 0, 1, match.samples().back().step);
        return next == match.samples().size() ? std::optional(static_cast<double>(lag)) : std::nullopt;
    };
    // The plainest first.
    const std::vector<std::pair<RateFault, std::function<std::optional<double>()>>> theories{
        {RateFault::Scale, [&] { return scaleOf(match); }},
        {RateFault::Pace, [&] { return paceOf(match, epoch); }},
        {RateFault::Delay, steadyDelay},
        {RateFault::Delay, [&] { return growingDelayOf(match); }},
        {RateFault::Restart, [&] { return restartOf(match, miss); }}};
    for (const auto& [fault, amountOf] : theories) {
        if (const std::optional<double> amount = amountOf()) {
            return {fault, *amount, miss};
        }
    }
    return {RateFault::Other, static_cast<double>(match.samples()[miss].step), miss};
}

} // namespace lrlab
