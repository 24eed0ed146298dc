// Smith's one-cycle policy (arXiv:1803.09820): two straight phases, up to the peak and back, then a tail down
// to the end value. His phases are of equal length.
#include "core/base/input_error.h"
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& oneCycleKind();

namespace one_cycle_curve {

/// The share of the run that Smith's two phases take together.
constexpr double usualCycle = 0.9;

const char* fallField(const Spec& spec) { return spec.find("fall_ratio") ? "fall_ratio" : "phase_ratio"; }

void check(const Spec& spec) {
    const double rise = spec.number("phase_ratio");
    if (rise + spec.number(fallField(spec)) <= 1 + 1e-12) {
        return;
    }
    throw InputError(
        fallField(spec),
        spec.find("fall_ratio")
            ? cat("expected a rise and a fall of at most the whole run, got ", brief(100 * rise, 6), "% and ",
                  brief(100 * spec.number("fall_ratio"), 6), "%")
            : cat("expected at most half the run, since the fall is as long unless it is given, got ",
                  brief(100 * rise, 6), "%"));
}

/// In steps.
struct Phases {
    Step rise = 0;
    Step fall = 0;

    Phases(const Spec& spec, Step steps)
        : rise(static_cast<Step>(spec.number("phase_ratio") * static_cast<double>(steps))),
          fall(static_cast<Step>(spec.number(fallField(spec)) * static_cast<double>(steps))) {}
    Step both() const { return rise + fall; }
};

Curve cycle(const Spec& spec, Step steps, double start, double turn, double end) {
    const Phases phases(spec, steps);
    const auto value = [=](Step step) {
        if (step < phases.rise) {
            return evenlySpaced(start, turn, phases.rise, step);
        }
        if (step < phases.both()) {
            return evenlySpaced(turn, start, phases.fall, step - phases.rise);
        }
        return evenlySpaced(start, end, steps - phases.both(), step - phases.both());
    };
    return {steps, value, {phases.rise - 1, phases.rise, phases.both() - 1, phases.both()}};
}

/// The spec with its fall ending after `both` steps, or as near as the rise allows.
Spec withFallTo(const Spec& spec, Step both, Step steps) {
    const double rise = spec.number("phase_ratio");
    const Step fall = std::clamp<Step>(both - Phases(spec, steps).rise, 1, steps);
    double share = roundToDigits(shareFor(std::min(both, steps), steps) - rise, 12);
    if (static_cast<Step>(share * static_cast<double>(steps)) != fall) {
        share = shareFor(fall, steps);
    }
    share = std::min(share, roundToDigits(1 - rise, 12));
    return spec.with("fall_ratio", share == rise ? std::nullopt : std::optional<Value>(share));
}

Curve build(const Spec& spec, const CurveContext& context) {
    const double peak = spec.number("peak");
    return cycle(spec, context.timeline.steps, peak / spec.number("start_div"), peak,
                 peak / spec.number("end_div"));
}

Curve mirror(const Spec& rate, const CurveContext& context, double low, double high) {
    return cycle(rate, context.timeline.steps, high, low, high);
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    Spec fresh(oneCycleKind(), {{"peak", old.peak}});
    if (old.rise > 0) {
        const auto usual = static_cast<Step>(usualCycle * static_cast<double>(steps));
        fresh = withFallTo(fresh.with("phase_ratio", shareFor(old.rise, steps)),
                           old.length < steps || old.rise >= usual ? old.length : usual, steps);
    }
    const Move floor{.value = old.floor};
    if (old.floor > old.peak / fresh.number("start_div")) {
        fresh = withDivisor(fresh, "start_div", old.peak, floor);
    }
    return old.floor > 0 || (old.warmup && old.peak > 0) ? withDivisor(fresh, "end_div", old.peak, floor)
                                                         : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Phases phases(spec, steps);
    const double peak = spec.number("peak");
    const double start = peak / spec.number("start_div");
    std::vector<Handle> all{{"peak", std::max<Step>(phases.rise - 1, 0), peak, true, true, 1},
                            {"start", 0, start}};
    if (phases.fall > 1) {
        all.push_back({"fall", phases.both() - 1, start, true, true, 1});
    }
    if (steps - phases.both() > 1) {
        all.push_back({"end", steps - 1, peak / spec.number("end_div")});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    const Step steps = context.timeline.steps;
    const bool isPeak = handle.name == "peak";
    Spec moved =
        isPeak ? withPositivePeak(spec, move)
               : withDivisor(spec, handle.name == "end" ? "end_div" : "start_div", spec.number("peak"), move);
    if (!move.step) {
        return moved;
    }
    if (isPeak) {
        moved = moved.with("phase_ratio",
                           shareFor(std::min(*move.step + 1, std::max<Step>(1, steps - 2)), steps));
    }
    // A fall of one step would have no handle to lengthen it by.
    const Step least = Phases(moved, steps).rise + 2;
    return withFallTo(moved, std::max(isPeak ? Phases(spec, steps).both() : *move.step + 1, least), steps);
}

} // namespace one_cycle_curve

const CurveKind& oneCycleKind() {
    using namespace one_cycle_curve;
    static const CurveKind kind{
        {.name = "one_cycle",
         .label = "One-cycle",
         .help = "Rises to a peak, falls back, then anneals to the end value.",
         .fields = {levelField("peak", "Peak", "The highest value. Start and end keep their ratio to it."),
                    {.name = "phase_ratio",
                     .label = "Rise",
                     .help = "The share of the run spent rising.",
                     .fallback = 0.45,
                     .bounds = Bounds::between(0, 1),
                     .shownAs = ShownAs::Percent},
                    {.name = "fall_ratio",
                     .label = "Fall",
                     .help =
                         "The share of the run spent falling back to the start. The rest anneals to the end.",
                     .bounds = Bounds::between(0, 1),
                     .shownAs = ShownAs::Percent,
                     .placeholder = "as the rise"},
                    divisorField("start_div", "Start", "The value at the first step.", 10),
                    divisorField("end_div", "End", "The value at the last step.", 100),
                    everyField()},
         .check = check},
        {.build = build, .replacing = replacing, .handles = handles, .drag = drag, .mirrored = mirror}};
    return kind;
}

} // namespace lrlab
