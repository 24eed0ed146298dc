#include "core/analysis/samples.h"

#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

/// More than these are no use as handles.
constexpr std::size_t fewPoints = 64;
constexpr std::size_t mostPoints = 5000;
constexpr double fittingTolerance = 1e-5;

Spec pointsCurve(const CurveSamples& corners, Step stair, const char* shape) {
    Points points;
    for (const CurveSample& corner : corners) {
        points.push_back({Duration::ofSteps(corner.step * stair), corner.value, shape});
    }
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

Spec inStairs(Spec curve, Step stair) {
    return stair == 1 ? std::move(curve) : curve.with("every", Duration::ofSteps(stair));
}

/// From a value for every step.
Spec tabulated(Numbers values, Step stair) {
    CurveSamples changes{{0, values.front()}};
    std::size_t period = 0;
    for (std::size_t step = 1; step < values.size(); ++step) {
        if (values[step] != values[step - 1]) {
            changes.push_back({static_cast<Step>(step), values[step]});
            period = std::gcd(period, step);
        }
    }
    const auto stairs = static_cast<std::size_t>(changes.back().step) / std::max<std::size_t>(1, period) + 1;
    if (changes.size() <= fewPoints && stairs > 8 * changes.size()) {
        return pointsCurve(changes, stair, "hold");
    }
    Numbers levels;
    for (std::size_t step = 0; step < values.size(); step += std::max<std::size_t>(1, period)) {
        levels.push_back(values[step]);
    }
    Spec::Values fields;
    fields.emplace("values", std::move(levels));
    return inStairs(Spec(findKind(curveKinds(), "list"), std::move(fields)),
                    static_cast<Step>(period) * stair);
}

/// A value for each step up to the last sample's, on straight lines between them.
Numbers joined(const CurveSamples& samples) {
    Numbers values(samples.front().step + 1, samples.front().value);
    for (auto next = samples.begin() + 1; next != samples.end(); ++next) {
        const Step length = next->step - next[-1].step;
        for (Step step = 1; step <= length; ++step) {
            values.push_back(evenlySpaced(next[-1].value, next->value, length + 1, step));
        }
    }
    return values;
}

/// Those between which straight lines pass within `tolerance` of the rest, and the highest. One pass does,
/// since the slopes that suit all samples so far only narrow.
CurveSamples simplified(const CurveSamples& samples, double tolerance) {
    const auto highest = std::ranges::max_element(samples, {}, &CurveSample::value);
    CurveSamples kept{samples.front()};
    double lowestSlope = -HUGE_VAL;
    double highestSlope = HUGE_VAL;
    for (auto next = samples.begin() + 1; next != samples.end(); ++next) {
        const auto slopeTo = [&](double value) {
            return (value - kept.back().value) / static_cast<double>(next->step - kept.back().step);
        };
        if (const double slope = slopeTo(next->value);
            next[-1].step > kept.back().step &&
            (slope < lowestSlope || slope > highestSlope || next - 1 == highest)) {
            kept.push_back(next[-1]);
            lowestSlope = -HUGE_VAL;
            highestSlope = HUGE_VAL;
        }
        lowestSlope = std::max(lowestSlope, slopeTo(next->value - tolerance));
        highestSlope = std::min(highestSlope, slopeTo(next->value + tolerance));
    }
    kept.push_back(samples.back());
    return kept;
}

/// The start of a warm-up that the first two samples point back to, if they do.
std::optional<CurveSample> warmupStart(const CurveSamples& samples) {
    if (samples.size() < 3 || samples[0].step == 0 || samples[0].value == 0 ||
        samples[1].value <= samples[0].value) {
        return std::nullopt;
    }
    const double slope =
        (samples[1].value - samples[0].value) / static_cast<double>(samples[1].step - samples[0].step);
    const double start = samples[0].value - slope * static_cast<double>(samples[0].step);
    return std::abs(start) < samples[0].value / 5
               ? std::optional(CurveSample{0, start < 1e-6 * slope ? 0 : start})
               : std::nullopt;
}

/// Without those inside a flat stretch.
CurveSamples cornersOf(const CurveSamples& samples) {
    CurveSamples corners;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (i == 0 || i + 1 == samples.size() || samples[i].value != samples[i - 1].value ||
            samples[i].value != samples[i + 1].value) {
            corners.push_back(samples[i]);
        }
    }
    return corners;
}

} // namespace

Step checkedStep(double number) {
    if (!Bounds::between(0, limits::scheduleSteps).holds(number) || std::floor(number) != number) {
        throw InputError("", cat("expected a whole step from 0 to ", grouped(limits::scheduleSteps), ", got ",
                                 exactDecimal(number).substr(0, 24)));
    }
    return static_cast<Step>(number);
}

void settle(CurveSamples& samples, const PlaceName& placeName) {
    if (!std::ranges::is_sorted(samples, {}, &CurveSample::step)) {
        std::ranges::stable_sort(samples, {}, &CurveSample::step);
    }
    const auto clash =
        std::ranges::adjacent_find(samples, [](const CurveSample& one, const CurveSample& next) {
            return one.step == next.step && one.value != next.value;
        });
    if (clash != samples.end()) {
        throw StepGivenTwice(placeName(clash[1].place),
                             cat("step ", clash->step, " has the value ", clash[1].value, " here and ",
                                 clash->value, " at ", placeName(clash->place),
                                 ", as when runs are mixed or restarted; keep one"));
    }
    const auto repeats = std::ranges::unique(samples, {}, &CurveSample::step);
    samples.erase(repeats.begin(), repeats.end());
}

void requireSeveral(const CurveSamples& samples, const std::string& place) {
    if (samples.size() == 1) {
        throw InputError(place,
                         cat("only one rate is logged, ", brief(samples.front().value), " at step ",
                             samples.front().step,
                             ", and one value is no curve; import the run's config, or log more often"));
    }
}

bool isErratic(const Numbers& values) {
    // A cycle turns too, but after equal stretches.
    std::map<std::size_t, std::size_t> stretches;
    std::size_t turns = 0;
    std::size_t lastTurn = 0;
    double lastMove = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        const double move = values[i] - values[i - 1];
        if (move * lastMove < 0) {
            ++stretches[i - std::exchange(lastTurn, i)];
            ++turns;
        }
        lastMove = move != 0 ? move : lastMove;
    }
    return turns >= 3 && 4 * turns >= values.size() && stretches.size() > 1;
}

Spec stairsThrough(const CurveSamples& samples) {
    CurveSamples changes = samples;
    changes.erase(std::ranges::unique(changes, {}, &CurveSample::value).begin(), changes.end());
    return changes.size() == 1 ? constantCurve(changes.front().value) : pointsCurve(changes, 1, "hold");
}

Spec straightLines(const CurveSamples& corners) { return pointsCurve(corners, 1, "linear"); }

Spec curveThrough(CurveSamples samples, Step stair, const std::string& name, Strings& notices) {
    const Step span = samples.back().step + 1;
    const Step known = std::ssize(samples);
    if (const std::optional<CurveSample> start = warmupStart(samples)) {
        notices.push_back(cat(name, ": the first value is at step ", samples.front().step * stair,
                              ", and its warm-up is drawn back to step 0"));
        samples.insert(samples.begin(), *start);
    } else if (samples.front().step > 0) {
        notices.push_back(cat(name, ": the first value is at step ", samples.front().step * stair,
                              ", and is used for the steps before it too"));
    }
    if (span - samples.front().step > std::ssize(samples)) {
        notices.push_back(cat(name, ": ", counted(known, "value"), " for ", counted(span * stair, "step"),
                              "; the steps between them are interpolated"));
    }
    if (std::ranges::adjacent_find(samples, std::not_equal_to(), &CurveSample::value) == samples.end()) {
        return constantCurve(samples.front().value);
    }
    const CurveSamples corners = known == span ? CurveSamples() : cornersOf(samples);
    if (known == span || (corners.size() > fewPoints && span <= 2 * known)) {
        return tabulated(joined(samples), stair);
    }
    if (corners.size() <= mostPoints || stair > 1) {
        return inStairs(pointsCurve(corners, stair, "linear"), stair);
    }
    const double tolerance = fittingTolerance * std::ranges::max(samples, {}, &CurveSample::value).value;
    const CurveSamples fewer = simplified(corners, tolerance);
    notices.push_back(cat(name, ": simplified to ", counted(std::ssize(fewer), "point"),
                          ", which miss the file's values by up to ", brief(tolerance)));
    return straightLines(fewer);
}

} // namespace lrlab
