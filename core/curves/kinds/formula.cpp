// Arithmetic in the step `t` and the run's length `T`.
#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/formula/python_expression.h"

#include <memory>

namespace lrlab {

const CurveKind& formulaKind();

namespace {

using ValueAt = std::function<double(Step)>;

Expression expressionOf(const Spec& spec) {
    return under("expr", [&] { return parseFormula(spec.text("expr"), {"t", "T"}); });
}

void check(const Spec& spec) { expressionOf(spec); }

ValueAt valuesOf(const Spec& spec, Step steps) {
    return [expression = std::make_shared<const Expression>(expressionOf(spec)), scale = spec.number("scale"),
            total = static_cast<double>(steps)](Step step) {
        return scale * expression->evaluate(std::array{static_cast<double>(step), total});
    };
}

/// A formula can turn anywhere, so every step that is used is visited. Each stretch of them gives its lowest
/// and highest, and the first value that the channel does not allow ends the search.
std::vector<Step> turnsOf(const ValueAt& value, Step steps, Step every, const Bounds& allowed) {
    constexpr Step stretches = 2048;
    const Step length = stairCount(stairCount(steps, every), stretches) * every;
    std::vector<Step> turns;
    for (Step first = 0; first < steps; first += length) {
        std::pair lowest(std::numeric_limits<double>::infinity(), first);
        std::pair highest(-lowest.first, first);
        for (Step step = first; step < std::min(first + length, steps); step += every) {
            const double here = value(step);
            if (!allowed.holds(here)) {
                turns.insert(turns.end(), {step - every, step});
                return turns;
            }
            lowest = here < lowest.first ? std::pair(here, step) : lowest;
            highest = here > highest.first ? std::pair(here, step) : highest;
        }
        turns.insert(turns.end(), {lowest.second, highest.second});
    }
    return turns;
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const ValueAt value = valuesOf(spec, steps);
    return {steps, value,
            turnsOf(value, steps, stairLength(spec, context.timeline), channelBounds(context.channel))};
}

Spec replacing(const Curve& old, const CurveContext&) {
    return Spec(formulaKind(), {{"expr", std::string("(1 + cos(pi * t / T)) / 2")}, {"scale", old.peak()}});
}

PythonCurve python(const Spec& spec, const CurveContext&) {
    PythonCurve code;
    code.expression = pythonExpression(expressionOf(spec), {"step", "total"}, code.definitions);
    if (spec.number("scale") != 1) {
        code.expression = cat(spec.number("scale"), " * (", code.expression, ")");
    }
    return code;
}

/// One handle, at the highest of a few samples, since it is asked for at every move of the mouse.
std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step every = stairLength(spec, context.timeline);
    const ValueAt shape = valuesOf(spec.with("scale", std::nullopt), steps);
    Step highest = 0;
    for (Step step = 0; step < steps; step += stairCount(stairCount(steps, every), 256) * every) {
        highest = shape(step) > shape(highest) ? step : highest;
    }
    return {{"peak", highest, spec.number("scale") * shape(highest)}};
}

Spec drag(const Spec& spec, const CurveContext& context, const std::string&, CurvePoint to) {
    const double unscaled = handles(spec.with("scale", std::nullopt), context).front().value;
    return unscaled > 0 ? spec.with("scale", roundToDigits(to.value / unscaled, 12)) : spec;
}

} // namespace

const CurveKind& formulaKind() {
    static const CurveKind kind{
        {.name = "formula",
         .label = "Formula",
         .help = "Arithmetic in the step t and the run's length T.",
         .fields = {{.name = "expr",
                     .label = "Formula",
                     .help = "Such as 0.9 + 0.09 * t / T. It takes ^, comparisons, a ? b : c, pi, min, max, "
                             "sqrt, exp, log, cos and the like.",
                     .type = FieldType::Text,
                     .required = true},
                    {.name = "scale",
                     .label = "Times",
                     .help = "Multiplies the formula. The handle and the range finder set this.",
                     .fallback = 1.0,
                     .bounds = Bounds::atLeast(0),
                     .isLevel = true},
                    everyField()},
         .check = check},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .python = python,
         .handles = handles,
         .drag = drag}};
    return kind;
}

} // namespace lrlab
