#include "core/configs/first_guesses.h"

#include "core/curves/shapes.h"

#include <ranges>

namespace lrlab {
namespace {

/// The first step from `low` at which `holds` is false, or `high`.
Step endOfStretch(Step low, Step high, const std::function<bool(Step)>& holds) {
    return low >= high ? high
                       : *std::ranges::partition_point(std::views::iota(low, high + 1),
                                                       [&](Step step) { return step < high && holds(step); });
}

/// What is left of the fall at the last step, which stops just short of the end.
double leftAtLastStep(RateShape::Fall fall, double steps) {
    const double share = 1 - 1 / steps;
    switch (fall) {
    case RateShape::Fall::Linear: return 1 - share;
    case RateShape::Fall::Cosine: return shaped(SegmentShape::Cosine, 1, 0, share);
    case RateShape::Fall::Sqrt: return 1 - std::sqrt(share);
    case RateShape::Fall::Halving: return 2 * std::pow(0.5, share) - 1;
    default: return 0;
    }
}

/// It has the last value for its end.
RateShape landmarksOf(const Curve& curve, double peak) {
    const Step steps = curve.steps();
    const Step top = curve.highestStep();
    const double last = curve.at(steps - 1);
    const auto firstBelow = std::ranges::find_if(
        curve.turns(), [&](Step turn) { return turn > top && curve.at(turn) < curve.peak(); });
    const Step falls = endOfStretch(top, firstBelow == curve.turns().end() ? steps : *firstBelow,
                                    [&](Step step) { return curve.at(step) >= curve.peak(); });
    const Step rests = endOfStretch(falls, steps, [&](Step step) { return curve.at(step) != last; });
    return {.peak = peak,
            .start = top > 0 ? roundToDigits(curve.at(0), 12) : 0,
            .end = last,
            .warmup = static_cast<double>(top),
            .fallFrom = static_cast<double>(falls < steps ? falls - 1 : top),
            .fallTo = static_cast<double>(rests < steps - 1 && rests > top ? rests : steps)};
}

/// Through the middle of its fall.
RateShape withPowerOf(const Curve& curve, RateShape shape) {
    const double middle = std::floor((shape.warmup + shape.fallTo) / 2);
    const double left = (curve.at(static_cast<Step>(middle)) - shape.end) / (shape.peak - shape.end);
    const double power = std::log(left) / std::log((shape.fallTo - middle) / (shape.fallTo - shape.warmup));
    shape.fall = RateShape::Fall::Power;
    shape.fallFrom = shape.warmup;
    shape.power = power > 0.01 && power < 100 ? roundToDigits(power, 3) : 2;
    return shape;
}

RateShape withRestartsOf(const Curve& curve, RateShape shape) {
    shape.fall = RateShape::Fall::Restarts;
    shape.fallFrom = shape.warmup;
    bool wasRising = true;
    for (std::size_t i = 1; i < curve.turns().size(); ++i) {
        const double rise = curve.at(curve.turns()[i]) - curve.at(curve.turns()[i - 1]);
        shape.power += rise > 0 && !wasRising ? 1 : 0;
        wasRising = rise == 0 ? wasRising : rise > 0;
    }
    return shape;
}

} // namespace

std::vector<RateShape> firstGuessesAt(const Plan& plan, std::size_t group) {
    using enum RateShape::Fall;
    const PlannedCurve& rate = plan.rate(group);
    const auto steps = static_cast<double>(plan.timeline.steps);
    const std::optional<RateShape> own = shapeOfCurve(rate.spec, plan.timeline);
    const RateShape marks = own.value_or(landmarksOf(rate.curve, rate.peak()));
    std::vector<RateShape> guesses{marks};
    for (const RateShape::Fall fall : {Linear, Cosine, Sqrt, Halving, Power, InverseSqrt, None}) {
        RateShape guess = marks;
        guess.fall = fall;
        guess.power = fall == Power ? 2 : 1;
        if (const double left = leftAtLastStep(fall, steps - marks.fallFrom);
            !own && marks.fallTo == steps && left < 1) {
            const double end = (marks.end - left * marks.peak) / (1 - left);
            guess.end = end > 1e-9 * marks.peak ? roundToDigits(end, 10) : 0;
        }
        guess.end = fall == InverseSqrt ? 0 : guess.end;
        guesses.push_back(guess);
        // With a plateau if it has none, and with none if it has.
        guess.fallFrom =
            marks.hasPlateau() ? marks.warmup : std::round(std::lerp(marks.warmup, marks.fallTo, 0.25));
        guesses.push_back(guess);
    }
    if (!own && marks.fallTo - marks.warmup > 3) {
        guesses.push_back(withPowerOf(rate.curve, marks));
        guesses.push_back(withRestartsOf(rate.curve, marks));
    }
    for (RateShape& guess : guesses) {
        for (double* level : {&guess.peak, &guess.start, &guess.end}) {
            *level = roundToDigits(*level * plan.groups[group].lrScale, 14);
        }
    }
    return guesses;
}

} // namespace lrlab
