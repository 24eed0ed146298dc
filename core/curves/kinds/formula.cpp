// Arithmetic in the step `t` and the run's length `T`.
#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/fields.h"
#include "core/formula/expression.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace lrlab {

const CurveKind& formulaKind();

namespace formula_curve {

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

/// Every step has to be visited, which at a million would be felt in each move of a drag. The scale does not
/// move the turns, so those of the last few formulas are kept.
std::vector<Step> unscaledTurns(const Spec& spec, Step steps, Step every) {
    constexpr std::size_t mostKept = 32;
    thread_local std::map<std::tuple<std::string, Step, Step>, std::vector<Step>> kept;
    const std::tuple key(spec.text("expr"), steps, every);
    if (!kept.contains(key)) {
        if (kept.size() >= mostKept) {
            kept.clear();
        }
        kept.emplace(key, scannedTurns(valuesOf(spec.with("scale", std::nullopt), steps), steps, every, {}));
    }
    return kept.at(key);
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step every = stairLength(spec, context.timeline);
    const Bounds bounds = channelBounds(context.channel);
    const ValueAt value = valuesOf(spec, steps);
    // A first look at a few steps spares a long search when the formula is plainly wrong.
    const auto allowedAt = [&](Step step) { return step < 0 || bounds.holds(value(step / every * every)); };
    if (std::ranges::all_of(std::array{Step{0}, steps / 2, steps - 1}, allowedAt)) {
        if (std::vector<Step> turns = unscaledTurns(spec, steps, every);
            std::ranges::all_of(turns, allowedAt)) {
            return {steps, value, std::move(turns)};
        }
    }
    return {steps, value, scannedTurns(value, steps, every, bounds)};
}

/// True when the formula gives about the same shape at both lengths, as one in t / T does.
bool followsLength(const Expression& expression, double before, double after) {
    double highest = 0;
    double furthest = 0;
    constexpr int samples = 200;
    for (int i = 0; i < samples; ++i) {
        // Dense at the start, where a warm-up is.
        const double share = std::pow((i + 0.37) / samples, 2);
        const double was = expression.evaluate(std::array{share * before, before});
        highest = std::max(highest, std::abs(was));
        furthest = std::max(furthest, std::abs(expression.evaluate(std::array{share * after, after}) - was));
    }
    return furthest <= 0.02 * highest;
}

/// Any other is told the step that it would have been at in the old run.
Spec resized(const Spec& old, const CurveContext& from, Spec scaled, const Timeline& to) {
    const Step steps = from.timeline.steps;
    if (followsLength(expressionOf(old), static_cast<double>(steps), static_cast<double>(to.steps))) {
        return scaled;
    }
    const std::string& text = old.text("expr");
    const auto isInName = [&](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    // Beyond the old last step it may not be valid.
    const bool endsInTime = channelBounds(from.channel).holds(valuesOf(old, steps)(steps));
    const std::string step =
        endsInTime ? cat("(t * ", steps, " / T)") : cat("min(t * ", steps, " / T, ", steps - 1, ")");
    std::string rewritten;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool alone = !isInName(at - 1) && !isInName(at + 1);
        rewritten +=
            alone && text[at] == 't' ? step : (alone && text[at] == 'T' ? cat(steps) : text.substr(at, 1));
    }
    return scaled.with("expr", rewritten);
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const auto warmup = old.rise < context.timeline.steps ? old.rise : 0;
    std::string shape = warmup > 0 ? cat("(1 + cos(pi * (t - ", warmup, ") / (T - ", warmup, "))) / 2")
                                   : "(1 + cos(pi * t / T)) / 2";
    if (old.floor > 0) {
        const double floor = roundToDigits(old.floor / old.peak, 4);
        shape = cat(brief(floor, 4), " + ", brief(1 - floor, 8), " * ", shape);
    }
    return Spec(formulaKind(),
                {{"expr", warmup > 0 ? cat("t < ", warmup, " ? t / ", warmup, " : ", shape) : shape},
                 {"scale", old.peak}});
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

Spec drag(const Spec& spec, const CurveContext& context, const Handle&, const Move& move) {
    const double unscaled = handles(spec.with("scale", std::nullopt), context).front().value;
    return unscaled > 0 ? spec.with("scale", roundToDigits(*move.value / unscaled, 12)) : spec;
}

} // namespace formula_curve

const CurveKind& formulaKind() {
    using namespace formula_curve;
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
         .handles = handles,
         .drag = drag,
         .resized = resized}};
    return kind;
}

} // namespace lrlab
