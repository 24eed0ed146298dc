#include "core/import/samples.h"

#include "core/curves/curves.h"
#include "core/curves/fitting.h"
#include "core/import/import_format.h"

#include <cmath>
#include <numeric>

namespace lrlab::importing {
namespace {

/// More than these are no use as handles.
constexpr std::size_t fewPoints = 64;
constexpr std::size_t mostPoints = 5000;
constexpr double fittingTolerance = 1e-5;

Spec pointsCurve(const Samples& corners, Step stair, const char* shape) {
    Points points;
    for (const Sample& corner : corners) {
        points.push_back({Duration::ofSteps(corner.step * stair), corner.value, shape});
    }
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

Spec inStairs(Spec curve, Step stair) {
    return stair == 1 ? std::move(curve) : curve.with("every", Duration::ofSteps(stair));
}

/// From a value for every step.
Spec tabulated(Numbers values, Step stair) {
    Samples changes{{0, values.front()}};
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

Curve joined(const Samples& samples) {
    const auto value = [&samples](Step step) {
        const auto next = std::ranges::lower_bound(samples, step, {}, &Sample::step);
        return next->step == step || next == samples.begin()
                   ? next->value
                   : evenlySpaced(next[-1].value, next->value, next->step - next[-1].step + 1,
                                  step - next[-1].step);
    };
    const Step highest = std::ranges::max_element(samples, {}, &Sample::value)->step;
    return {samples.back().step + 1, value, {highest}};
}

/// Without those inside a flat stretch.
Samples cornersOf(const Samples& samples) {
    Samples corners;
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

void settle(Samples& samples, const PlaceName& placeName) {
    if (!std::ranges::is_sorted(samples, {}, &Sample::step)) {
        std::ranges::stable_sort(samples, {}, &Sample::step);
    }
    const auto clash = std::ranges::adjacent_find(samples, [](const Sample& one, const Sample& next) {
        return one.step == next.step && one.value != next.value;
    });
    if (clash != samples.end()) {
        throw InputError(placeName(clash[1].place),
                         cat("step ", clash->step, " has the value ", clash[1].value, " here and ",
                             clash->value, " at ", placeName(clash->place),
                             ", as when runs are mixed or restarted; keep one"));
    }
    const auto repeats = std::ranges::unique(samples, {}, &Sample::step);
    samples.erase(repeats.begin(), repeats.end());
}

Spec straightLines(const Samples& corners) { return pointsCurve(corners, 1, "linear"); }

Spec curveThrough(const Samples& samples, Step stair, const std::string& name, Strings& notices) {
    const Step span = samples.back().step + 1;
    const Step known = std::ssize(samples);
    if (samples.front().step > 0) {
        notices.push_back(cat(name, ": the first value is at step ", samples.front().step * stair,
                              ", and is used for the steps before it too"));
    }
    if (span - samples.front().step > known) {
        notices.push_back(cat(name, ": ", counted(known, "value"), " for ", counted(span * stair, "step"),
                              "; the steps between them are interpolated"));
    }
    if (std::ranges::adjacent_find(samples, std::not_equal_to(), &Sample::value) == samples.end()) {
        return constantCurve(samples.front().value);
    }
    const Curve curve = joined(samples);
    const Samples corners = known == span ? Samples() : cornersOf(samples);
    if (known == span || (corners.size() > fewPoints && span <= 2 * known)) {
        Numbers values;
        for (Step step = 0; step < span; ++step) {
            values.push_back(known == span ? samples[values.size()].value : curve.at(step));
        }
        return tabulated(std::move(values), stair);
    }
    if (corners.size() <= mostPoints || stair > 1) {
        return inStairs(pointsCurve(corners, stair, "linear"), stair);
    }
    Spec fitted = fittedPoints(curve, fittingTolerance);
    const Curve built = buildCurve(fitted, {{.steps = span}});
    double error = 0;
    for (const Sample& sample : samples) {
        error = std::max(error, std::abs(built.at(sample.step) - sample.value));
    }
    notices.push_back(cat(name, ": simplified to ", counted(std::ssize(fitted.points("points")), "point"),
                          ", which miss the file's values by up to ", brief(error)));
    return fitted;
}

} // namespace lrlab::importing
