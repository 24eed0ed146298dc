// PyTorch's OneCycleLR, whose phases end at fractions of a step.
#include "core/curves/fields.h"
#include "core/curves/shapes.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& torchOneCycleKind();

namespace torch_one_cycle_curve {

SegmentShape shapeOf(const Spec& spec) {
    return spec.text("anneal") == "cos" ? SegmentShape::Cosine : SegmentShape::Linear;
}

/// The values at the start and at the end of each phase.
Numbers levelsOf(const Spec& spec, double start, double turn, double end) {
    return spec.flag("three_phase") ? Numbers{start, turn, start, end} : Numbers{start, turn, end};
}

Numbers rateLevels(const Spec& spec) {
    const double start = spec.number("peak") / spec.number("div_factor");
    return levelsOf(spec, start, spec.number("peak"), start / spec.number("final_div_factor"));
}

Numbers endsOf(const Spec& spec, Step steps) {
    const auto total = static_cast<double>(steps);
    const double rise = spec.number("pct_start") * total;
    return spec.flag("three_phase") ? Numbers{rise - 1, 2 * rise - 2, total - 1}
                                    : Numbers{rise - 1, total - 1};
}

Curve phases(const Spec& spec, Step steps, Numbers levels) {
    const Numbers ends = endsOf(spec, steps);
    std::vector<Step> turns;
    for (const double end : ends) {
        turns.insert(turns.end(), {static_cast<Step>(end), static_cast<Step>(end) + 1});
    }
    const auto value = [ends, levels = std::move(levels), shape = shapeOf(spec)](Step whole) {
        const auto step = static_cast<double>(whole);
        std::size_t phase = 0;
        while (step > ends[phase]) {
            ++phase;
        }
        const double start = phase == 0 ? 0 : ends[phase - 1];
        return step == ends[phase]
                   ? levels[phase + 1]
                   : shaped(shape, levels[phase], levels[phase + 1], (step - start) / (ends[phase] - start));
    };
    return {steps, value, std::move(turns)};
}

Curve build(const Spec& spec, const CurveContext& context) {
    return phases(spec, context.timeline.steps, rateLevels(spec));
}

Curve mirror(const Spec& rate, const CurveContext& context, double low, double high) {
    return phases(rate, context.timeline.steps, levelsOf(rate, high, low, high));
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    Spec fresh(torchOneCycleKind(), {{"peak", old.peak}});
    if (old.rise > 0) {
        fresh = fresh.with("pct_start", shareFor(old.rise, context.timeline.steps));
    }
    if (old.floor > rateLevels(fresh).front()) {
        fresh = withDivisor(fresh, "div_factor", old.peak, {.value = old.floor});
    }
    return old.floor > 0
               ? fresh.with("final_div_factor", roundToDigits(rateLevels(fresh).front() / old.floor, 5))
               : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step last = context.timeline.steps - 1;
    const Numbers levels = rateLevels(spec);
    const Numbers ends = endsOf(spec, context.timeline.steps);
    const auto stepAt = [&](std::size_t phase) {
        return std::max<Step>(0, static_cast<Step>(ends[phase] + 1e-6));
    };
    std::vector<Handle> all{{"peak", stepAt(0), levels[1], true, true, 1}, {"start", 0, levels[0]}};
    if (spec.flag("three_phase") && stepAt(1) <= last) {
        all.push_back({"fall", stepAt(1), levels[0], true, true, 2});
    }
    if (stepAt(ends.size() - 2) < last) {
        all.push_back({"end", last, levels.back()});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (handle.name == "end") {
        // It may end above its start, but not above its peak.
        const double end = std::min(*move.value, spec.number("peak"));
        const double start = rateLevels(spec).front();
        return end > 0 && start > 0 ? spec.with("final_div_factor", roundToDigits(start / end, 6))
                                    : spec.with("final_div_factor", 1e4);
    }
    const bool isPeak = handle.name == "peak";
    Spec moved =
        isPeak ? withPositivePeak(spec, move) : withDivisor(spec, "div_factor", spec.number("peak"), move);
    if (rateLevels(moved).back() > moved.number("peak") && !isPeak) {
        moved = moved.with("final_div_factor", 1.0);
    }
    if (!move.step) {
        return moved;
    }
    const double percent =
        Duration::spanning(*move.step + handle.lead, Duration::Unit::Percent, context.timeline).amount();
    return moved.with("pct_start", std::min(roundToDigits(percent / (isPeak ? 100 : 200), 12),
                                            spec.flag("three_phase") ? 0.5 : 1.0));
}

} // namespace torch_one_cycle_curve

const CurveKind& torchOneCycleKind() {
    using namespace torch_one_cycle_curve;
    static const CurveKind kind{
        {.name = "torch_one_cycle",
         .label = "OneCycleLR",
         .help = "PyTorch's one-cycle: a smooth rise to the peak, and a longer fall to almost nothing.",
         .fields = {levelField("peak", "Peak", "The highest value. Start and end keep their ratio to it."),
                    {.name = "pct_start",
                     .label = "Rise",
                     .help = "The share of the run spent rising.",
                     .fallback = 0.3,
                     .bounds = Bounds::between(0, 1),
                     .shownAs = ShownAs::Percent},
                    divisorField("div_factor", "Start", "The value at the first step.", 25),
                    {.name = "final_div_factor",
                     .label = "Start ÷ end",
                     .help = "The last value is the first one divided by this.",
                     .fallback = 1e4,
                     .bounds = Bounds::above(0)},
                    choiceField("anneal", "Shape", "The shape of every phase.", {"cos", "linear"}),
                    {.name = "three_phase",
                     .label = "Three phases",
                     .help = "Falls back to the start as long as it rose, and only then to the end.",
                     .type = FieldType::Flag,
                     .fallback = false},
                    everyField()}},
        {.build = build, .replacing = replacing, .handles = handles, .drag = drag, .mirrored = mirror}};
    return kind;
}

} // namespace lrlab
