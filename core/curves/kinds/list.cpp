// A value for each step, given outright or drawn with the mouse.
#include "core/curves/curves.h"
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& listKind();

namespace list_curve {

/// A mouse cannot draw finer than this, so a longer run becomes stairs.
constexpr Step mostDrawnValues = 2000;
/// Drawing past the end of a short list lengthens it, up to here.
constexpr Step longestExtension = 1'000'000;

Step lengthOf(const Numbers& values) { return static_cast<Step>(values.size()); }

Curve build(const Spec& spec, const CurveContext& context) {
    const Numbers* values = &spec.numbers("values");
    // The spec's copy keeps them alive.
    const auto value = [spec, values](Step step) {
        return (*values)[std::min(static_cast<std::size_t>(step), values->size() - 1)];
    };
    const Step used = std::min(lengthOf(*values), context.timeline.steps);
    return {context.timeline.steps, value, scannedTurns(value, used, 1, channelBounds(context.channel))};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Curve& curve = old.curve;
    const Step stair = stairLength(old.spec, context.timeline);
    const Step every = stair * stairCount(stairCount(curve.steps(), stair), mostDrawnValues);
    const double peak = curve.peak();
    Numbers values;
    for (Step step = 0; step < curve.steps(); step += every) {
        values.push_back(std::min(roundToDigits(curve.at(step), 6), peak));
    }
    values[static_cast<std::size_t>(curve.highestStep() / every)] = peak;
    const Spec list(listKind(), {{"values", std::move(values)}});
    return every == 1 ? list : list.with("every", Duration::ofSteps(every));
}

Spec resized(const Spec& old, const CurveContext& from, Spec scaled, const Timeline& to) {
    const Numbers& values = old.numbers("values");
    const Step before = stairLength(old, from.timeline) * to.steps;
    const Step after = stairLength(scaled, to) * from.timeline.steps;
    if (before == after) {
        return scaled;
    }
    // How many old values there are to a new one.
    const double pace = static_cast<double>(after) / static_cast<double>(before);
    const Step stairs = stairCount(to.steps, stairLength(scaled, to));
    const Step used =
        std::min(lengthOf(values), stairCount(from.timeline.steps, stairLength(old, from.timeline)));
    const auto count =
        std::min(stairs, static_cast<Step>(std::ceil(static_cast<double>(used) / pace)) + (pace > 1 ? 1 : 0));
    // A stair that is a little shorter than the old ones starts in the one before, so its middle counts.
    const double middle = pace < 1 && stairLength(scaled, to) > 1 ? 0.5 : 0;
    Numbers resampled;
    for (Step stair = 0; stair < count; ++stair) {
        const auto index = static_cast<Step>((static_cast<double>(stair) + middle) * pace);
        resampled.push_back(values[std::min(used - 1, index)]);
    }
    const auto peak = std::max_element(values.begin(), values.begin() + used);
    if (std::ranges::count(resampled, *peak) == 0) {
        resampled[std::min<Step>(count - 1,
                                 std::llround(static_cast<double>(peak - values.begin()) / pace))] = *peak;
    }
    return scaled.with("values", std::move(resampled));
}

Spec stroke(const Spec& spec, const CurveContext&, CurvePoint from, CurvePoint to) {
    Numbers values = spec.numbers("values");
    const Step lastAllowed = std::max(lengthOf(values), longestExtension) - 1;
    const Step first = std::min<Step>(std::llround(from.step), lastAllowed);
    const Step last = std::min<Step>(std::llround(to.step), lastAllowed);
    if (const Step needed = std::max(first, last) + 1; needed > lengthOf(values)) {
        values.resize(static_cast<std::size_t>(needed), values.back());
    }
    const Step count = std::abs(last - first) + 1;
    for (Step back = 0; back < count; ++back) {
        values[static_cast<std::size_t>(last > first ? last - back : last + back)] =
            roundToDigits(evenlySpaced(to.value, from.value, count, back), 4);
    }
    return spec.with("values", std::move(values));
}

std::string notice(const Spec& spec, const CurveContext& context) {
    const Step length = lengthOf(spec.numbers("values"));
    const Step needed = context.timeline.steps;
    if (length == needed) {
        return {};
    }
    return cat("the list has ", counted(length, "value"), " and the run takes ", grouped(needed),
               length < needed ? ", so its last value holds" : ", so the rest go unused");
}

} // namespace list_curve

const CurveKind& listKind() {
    using namespace list_curve;
    static const CurveKind kind{
        {.name = "list",
         .label = "List (draw it)",
         .help = "A value for each step. Draw it on the plot with the mouse.",
         .fields = {{.name = "values",
                     .label = "Values",
                     .help =
                         "One value a step; the last one holds. Type or paste numbers, or draw on the plot.",
                     .type = FieldType::Numbers,
                     .required = true,
                     .fewestItems = 1,
                     .isLevel = true},
                    everyField()}},
        {.isTable = true,
         .build = build,
         .replacing = replacing,
         .resized = resized,
         .stroke = stroke,
         .notice = notice}};
    return kind;
}

} // namespace lrlab
