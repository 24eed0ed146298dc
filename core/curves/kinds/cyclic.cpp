// Smith's cyclical rates (arXiv:1506.01186), as PyTorch's CyclicLR.
#include "core/curves/curves.h"
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& cyclicKind();

namespace cyclic_curve {

bool fadesEachStep(const Spec& spec) { return spec.text("mode") == "exp_range"; }
const char* downField(const Spec& spec) { return spec.find("down") ? "down" : "up"; }

Curve triangles(const Spec& spec, const CurveContext& context, double base, double tip) {
    const Step steps = context.timeline.steps;
    const Step up = spec.steps("up", context.timeline);
    const Step down = spec.steps(downField(spec), context.timeline);
    const bool halves = spec.text("mode") == "triangular2";
    const double gamma = fadesEachStep(spec) ? spec.number("gamma") : 1;
    const auto value = [=](Step step) {
        const Step cycle = step / (up + down);
        const Step place = step % (up + down);
        double share = place <= up ? static_cast<double>(place) / static_cast<double>(up)
                                   : static_cast<double>(up + down - place) / static_cast<double>(down);
        if (halves || gamma != 1) {
            share *= halves ? std::pow(0.5, static_cast<double>(cycle))
                            : std::pow(gamma, static_cast<double>(step));
        }
        return share == 1 ? tip : base + (tip - base) * share;
    };
    if (steps / (up + down) > mostListedCycles) {
        return {
            steps, value,
            scannedTurns(value, steps, stairLength(spec, context.timeline), channelBounds(context.channel))};
    }
    // A slope times gamma to the step is highest this far from the slope's foot.
    const auto bend =
        static_cast<Step>(std::min(1 / std::abs(std::log(gamma)), static_cast<double>(up + down)));
    std::vector<Step> turns;
    for (Step start = 0; start < steps; start += up + down) {
        const Step end = start + up + down;
        turns.insert(turns.end(), {start, start + up, end - 1});
        if (gamma != 1) {
            turns.insert(turns.end(), {start + bend, start + bend + 1, end - bend - 1, end - bend});
        }
    }
    return {steps, value, std::move(turns)};
}

Curve build(const Spec& spec, const CurveContext& context) {
    return triangles(spec, context, spec.number("low"), spec.number("high"));
}

Curve mirror(const Spec& rate, const CurveContext& context, double low, double high) {
    return triangles(rate, context, high, low);
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step cycle = old.length < steps ? old.length : 2 * stairCount(steps, 6);
    const Step up = old.rise > 0 ? old.rise : stairCount(cycle, 2);
    const Spec fresh(cyclicKind(), {{"low", old.floor > 0 ? old.floor : roundToDigits(old.peak / 10, 12)},
                                    {"high", old.peak},
                                    {"up", old.rise > 0 ? *old.warmup : Duration::ofSteps(up)}});
    return cycle > 2 * up || (old.length < steps && cycle > up && cycle < 2 * up - 1)
               ? fresh.with("down", Duration::ofSteps(cycle - up))
               : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step up = spec.steps("up", context.timeline);
    const Step cycle = up + spec.steps(downField(spec), context.timeline);
    const double low = spec.number("low");
    const double high = spec.number("high");
    std::vector<Handle> all{{"low", 0, low}, {"high", std::min(up, steps), high, true}};
    if (up < steps) {
        all.push_back({"fall", std::min(cycle, steps), low, true});
    }
    if (fadesEachStep(spec) && cycle + up < steps && low != high) {
        all.push_back({"factor", cycle + up,
                       low + (high - low) * std::pow(spec.number("gamma"), static_cast<double>(cycle + up))});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (handle.name == "factor") {
        const double height = (*move.value - spec.number("low")) / (spec.number("high") - spec.number("low"));
        return spec.with("gamma", factorFor(std::clamp(height, 1e-3, 1.0), static_cast<double>(handle.step)));
    }
    const bool isTip = handle.name == "high";
    const Spec moved = withLevel(spec, isTip ? "high" : "low", move);
    const Step from = isTip ? 0 : spec.steps("up", context.timeline);
    return move.step ? withSteps(moved, isTip ? "up" : "down", *move.step - from, move, context.timeline)
                     : moved;
}

Spec resized(const Spec& old, const CurveContext& from, Spec scaled, const Timeline& to) {
    if (old.number("gamma") != 1 && from.timeline.steps != to.steps) {
        const double shrinkage = static_cast<double>(from.timeline.steps) / static_cast<double>(to.steps);
        scaled = scaled.with("gamma", roundToDigits(std::pow(old.number("gamma"), shrinkage), 12));
    }
    return scaled;
}

std::string notice(const Spec& spec, const CurveContext&) {
    return spec.number("gamma") != 1 && !fadesEachStep(spec) ? "only the mode exp_range uses the factor gamma"
                                                             : "";
}

Field fallField() {
    Field field = durationField("down", "Fall", "How long each fall is.", 0);
    field.required = false;
    field.placeholder = "as the rise";
    return field;
}

} // namespace cyclic_curve

const CurveKind& cyclicKind() {
    using namespace cyclic_curve;
    static const CurveKind kind{
        {.name = "cyclic",
         .label = "Cyclic",
         .help = "Rises and falls in triangles between a low and a high value.",
         .fields = {levelField("low", "Low", "The value at the start and end of each cycle."),
                    levelField("high", "High", "The value at the tip of a full triangle."),
                    durationField("up", "Rise", "How long each rise is.", 1), fallField(),
                    choiceField("mode", "Mode",
                                "triangular2 halves the height each cycle, and exp_range shrinks it by the "
                                "factor each step.",
                                {"triangular", "triangular2", "exp_range"}),
                    gammaField("Factor", "In the mode exp_range, multiplies the height at each step.", 1),
                    everyField()}},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .resized = resized,
         .notice = notice,
         .mirrored = mirror}};
    return kind;
}

} // namespace lrlab
