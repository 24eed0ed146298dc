#include "core/curves/resizing.h"

#include "core/curves/curves.h"

#include <algorithm>

namespace lrlab {
namespace {

using Unit = Duration::Unit;

/// So far past any run's end that it needs no scaling, and its products could overflow.
constexpr Step farAway = 100 * limits::scheduleSteps;

/// The duration for `to`, if it comes out exact in its own unit.
std::optional<Duration> exactly(const Duration& duration, const Timeline& from, const Timeline& to) {
    const auto epochsOf = [](const Timeline& timeline) {
        return static_cast<double>(timeline.steps) / static_cast<double>(timeline.stepsPerEpoch.value_or(1));
    };
    if (duration.unit() == Unit::Percent ||
        (duration.unit() == Unit::Epochs && to.stepsPerEpoch && epochsOf(from) == epochsOf(to))) {
        return duration;
    }
    const Step product = std::min(duration.steps(from, ""), farAway) * to.steps;
    return product % from.steps == 0
               ? std::optional(Duration::spanning(product / from.steps, duration.unit(), to))
               : std::nullopt;
}

/// For a length that repeats. It is rounded up, or the run would end on the first steps of one more repeat.
Duration resizedPeriod(const Duration& period, const Timeline& from, const Timeline& to) {
    const auto exact = exactly(period, from, to);
    return exact && exact->steps(to, "") >= 1
               ? *exact
               : Duration::ofSteps(
                     stairCount(std::min(period.steps(from, ""), farAway) * to.steps, from.steps));
}

/// For a table's stairs that do not come out whole. Longer ones are taken when the same values then just fill
/// the run. Otherwise it is resampled, and shorter stairs lose none of its values.
Step tableStair(Step every, const Timeline& from, const Timeline& to) {
    const Step stairs = stairCount(from.steps, every);
    const Step shorter = std::max<Step>(1, every * to.steps / from.steps);
    const Step longer = stairCount(every * to.steps, from.steps);
    const double drift = static_cast<double>(stairs) *
                         static_cast<double>(longer * from.steps - every * to.steps) /
                         static_cast<double>(from.steps);
    const bool longerFits = stairCount(to.steps, longer) == stairs && 2 * drift < static_cast<double>(longer);
    return longerFits && stairCount(to.steps, shorter) != stairs ? longer : shorter;
}

Spec withResizedStairs(const Spec& curve, const Timeline& from, const Timeline& to) {
    const Step every = stairLength(curve, from);
    const bool isTable = behaviour(curve).isTable;
    if (every == 1 && !isTable) {
        return curve.given().contains("every") ? curve.with("every", std::nullopt) : curve;
    }
    Duration resized = resizedPeriod(curve.duration("every"), from, to);
    if (isTable && resized.steps(to, "") * from.steps != every * to.steps) {
        resized = Duration::ofSteps(tableStair(every, from, to));
    }
    return curve.with("every",
                      resized == Duration::ofSteps(1) ? std::nullopt : std::optional<Value>(resized));
}

Spec finished(const Spec& old, const CurveContext& from, const Spec& scaled, const Timeline& to) {
    return behaviour(old).resized ? behaviour(old).resized(old, from, scaled, to) : scaled;
}

std::vector<EarlierPart> resizedPast(const Spec& curve, const CurveContext& from, const Timeline& to) {
    const auto placed = [&](Step step) { return step * to.steps / from.timeline.steps; };
    std::vector<EarlierPart> past;
    for (const auto& [until, steps, earlier] : curve.past()) {
        const Step resized = std::clamp<Step>(placed(steps), 1, limits::scheduleSteps);
        if (placed(until) > (past.empty() ? 0 : past.back().until)) {
            past.push_back({placed(until), resized,
                            resizedCurve(earlier, {{steps, from.timeline.stepsPerEpoch}, from.channel},
                                         {resized, to.stepsPerEpoch})});
        }
    }
    return past;
}

} // namespace

Duration resizedDuration(const Duration& duration, const Timeline& from, const Timeline& to) {
    const auto exact = exactly(duration, from, to);
    return exact ? *exact : Duration::spanning(duration.steps(from, ""), Unit::Percent, from);
}

Spec resizedCurve(const Spec& curve, const CurveContext& from, const Timeline& to) {
    if (from.timeline == to) {
        return curve;
    }
    const auto resize = [&](const Duration& duration) {
        return resizedDuration(duration, from.timeline, to);
    };
    Spec scaled = withResizedStairs(curve, from.timeline, to);
    for (const auto& [name, value] : curve.given()) {
        if (const auto* duration = std::get_if<Duration>(&value); duration && name != "every") {
            const bool repeats = curve.kind().findField(name)->bounds.low >= 1;
            scaled =
                scaled.with(name, repeats ? resizedPeriod(*duration, from.timeline, to) : resize(*duration));
        } else if (std::holds_alternative<Durations>(value)) {
            Durations durations = curve.durations(name);
            std::ranges::transform(durations, durations.begin(), resize);
            scaled = scaled.with(name, std::move(durations));
        } else if (std::holds_alternative<Points>(value)) {
            Points points = curve.points(name);
            for (Point& point : points) {
                point.at = resize(point.at);
            }
            scaled = scaled.with(name, std::move(points));
        }
    }
    return finished(curve, from, scaled, to).withPast(resizedPast(curve, from, to));
}

Spec withStairs(const Spec& curve, const CurveContext& context, const Duration& every) {
    return finished(curve, context, curve.with("every", every), context.timeline).withPast(curve.past());
}

} // namespace lrlab
