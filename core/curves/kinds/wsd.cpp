// Warm-up, stable, decay (arXiv:2404.06395).
#include "core/base/input_error.h"
#include "core/curves/shapes.h"
#include "core/curves/warmup.h"

#include <algorithm>

namespace lrlab {

const CurveKind& wsdKind();

namespace wsd_curve {

bool isLogarithmic(const Spec& spec) { return spec.text("shape") == "log"; }

void check(const Spec& spec) {
    for (const char* end : {"peak", "end"}) {
        if (isLogarithmic(spec) && spec.number(end) <= 0) {
            throw InputError(end, cat("expected a number above 0 for the shape log, got ", spec.number(end)));
        }
    }
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Step room = context.timeline.steps - warmupSteps(spec, context.timeline);
    const Step decay = spec.steps("decay", context.timeline);
    if (decay > room) {
        throw InputError("decay", cat("expected at most the ", counted(room, "step"),
                                      " that the warmup leaves of the run, got ", decay));
    }
    const Step start = context.timeline.steps - decay;
    return afterWarmup(spec, context.timeline,
                       [=, shape = shapeNamed(spec.text("shape")), peak = spec.number("peak"),
                        end = spec.number("end")](Step step) {
                           return step < start ? peak
                                               : shaped(shape, peak, end,
                                                        static_cast<double>(step - start) /
                                                            static_cast<double>(decay));
                       },
                       {start});
}

/// The spec with a decay no longer than the warm-up leaves room for.
Spec withRoomForDecay(const Spec& spec, const Timeline& timeline) {
    const Step room = timeline.steps - warmupSteps(spec, timeline);
    return spec.steps("decay", timeline) > room
               ? spec.with("decay", Duration::spanning(room, spec.duration("decay").unit(), timeline))
               : spec;
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Duration decay = old.cooldown > 0 ? Duration::ofSteps(old.cooldown) : *Duration::parse("20%");
    return withRoomForDecay(replacingWithWarmup(wsdKind(), old, context).with("decay", decay),
                            context.timeline);
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all = warmupHandles(spec, context);
    all.push_back(
        {"decay", context.timeline.steps - spec.steps("decay", context.timeline), spec.number("peak"), true});
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& wish) {
    const Timeline& timeline = context.timeline;
    Move move = wish;
    if (isLogarithmic(spec) && move.value == 0.0) {
        move.value.reset();
    }
    if (handle.name != "decay") {
        // A warm-up that runs into the decay pushes it along, so the two handles can never trap each other.
        return withRoomForDecay(dragWarmupHandle(spec, context, handle, move), timeline);
    }
    Spec moved = withLevel(spec, "peak", move);
    if (move.step) {
        moved = withSteps(moved, "decay", timeline.steps - *move.step, move, timeline);
        moved = *move.step < warmupSteps(spec, timeline)
                    ? withSteps(moved, "warmup", *move.step, move, timeline)
                    : moved;
    }
    return moved;
}

Spec resized(const Spec&, const CurveContext&, Spec scaled, const Timeline& to) {
    scaled = withRoomForDecay(scaled, to);
    return scaled;
}

} // namespace wsd_curve

const CurveKind& wsdKind() {
    using namespace wsd_curve;
    static const CurveKind kind{
        {.name = "wsd",
         .label = "Trapezoid (WSD)",
         .help = "Warm-up, stable, decay: stays at the peak and cools down only at the end.",
         .fields = warmupFields(
             {durationField("decay", "Cooldown", "How long it falls at the end of the run.", 0), endField(),
              choiceField("shape", "Shape", "The shape of the cooldown.", shapeNames())}),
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
