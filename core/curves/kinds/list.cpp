// A value for each step, given outright or drawn with the mouse.
#include "core/curves/curve_kind.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace lrlab {

const CurveKind& listKind();

namespace {

/// A mouse cannot draw finer than this, so a longer run becomes stairs.
constexpr Step mostDrawnValues = 2000;
/// Drawing past the end of a short list lengthens it, up to here.
constexpr Step longestExtension = 1'000'000;

Step lengthOf(const Numbers& values) { return static_cast<Step>(values.size()); }

Curve build(const Spec& spec, const CurveContext& context) {
    const auto values = std::make_shared<const Numbers>(spec.numbers("values"));
    std::vector<Step> turns(std::min(values->size(), static_cast<std::size_t>(context.timeline.steps)));
    std::iota(turns.begin(), turns.end(), 0);
    return {context.timeline.steps,
            [values](Step step) {
                return (*values)[std::min(static_cast<std::size_t>(step), values->size() - 1)];
            },
            std::move(turns)};
}

Spec replacing(const Curve& old, const CurveContext&) {
    const Step every = stairCount(old.steps(), mostDrawnValues);
    Numbers values;
    for (Step step = 0; step < old.steps(); step += every) {
        values.push_back(roundToDigits(old.at(step), 6));
    }
    values[static_cast<std::size_t>(old.highestStep() / every)] = old.peak();
    const Spec list(listKind(), {{"values", std::move(values)}});
    return every == 1 ? list : list.with("every", Duration::ofSteps(every));
}

PythonCurve python(const Spec& spec, const CurveContext&) {
    constexpr std::size_t lineWidth = 78;
    std::string rows;
    std::string row;
    for (const double value : spec.numbers("values")) {
        const std::string item = exact(value) + ",";
        if (row.size() + item.size() >= lineWidth) {
            rows += "   " + row + "\n";
            row.clear();
        }
        row += " " + item;
    }
    return {"$TABLE[min(step, len($TABLE) - 1)]",
            {cat("$TABLE = [\n", rows, "   ", row, "\n]  # fmt: skip\n")}};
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

} // namespace

const CurveKind& listKind() {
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
         .python = python,
         .stroke = stroke,
         .notice = notice}};
    return kind;
}

} // namespace lrlab
