#include "core/curves/curves.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {
namespace {

/// A context as the kind's own functions see it, and the run's steps in each of theirs.
struct KindView {
    CurveContext context;
    Step scale = 1;
};

KindView kindView(const Spec& curve, CurveContext context) {
    const Step every = behaviour(curve).stairs == Stairs::LaidOut ? stairLength(curve, context.timeline) : 1;
    context.timeline.steps = stairCount(context.timeline.steps, every);
    return {context, every};
}

double allowed(double value, Channel channel) {
    return std::clamp(value, 0.0, channelBounds(channel).high == 1 ? 0.9999 : 1e12);
}

CurvePoint tidied(CurvePoint point, const KindView& view) {
    const auto lastStep = static_cast<double>(view.context.timeline.steps - 1);
    return {std::clamp(point.step / static_cast<double>(view.scale), 0.0, lastStep),
            allowed(roundToDigits(point.value, 4), view.context.channel)};
}

Move tidied(Move move, const KindView& view) {
    if (move.step) {
        move.step =
            std::clamp<Step>((*move.step + view.scale / 2) / view.scale, 0, view.context.timeline.steps);
    }
    if (move.value) {
        move.value = allowed(*move.value, view.context.channel);
    }
    return move;
}

Curve afterPast(Curve present, const std::vector<EarlierPart>& past, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    auto parts = std::make_shared<std::map<Step, Curve>>();
    for (const EarlierPart& part : past) {
        under(itemPath("past", parts->size()), [&] {
            if (const Step from = parts->empty() ? 0 : parts->rbegin()->first; part.until <= from) {
                throw InputError("until", cat("expected a step after ", from, ", got ", part.until));
            }
            parts->emplace(part.until, under("curve", [&] { return earlierCurve(part, context); }));
        });
    }
    parts->emplace(std::max(steps, past.back().until + 1), std::move(present));
    std::vector<Step> turns;
    Step from = 0;
    for (const auto& [until, curve] : *parts) {
        turns.insert(turns.end(), {from, until - 1});
        std::ranges::copy_if(curve.turns(), std::back_inserter(turns),
                             [from, end = until](Step turn) { return from < turn && turn < end; });
        from = until;
    }
    return {steps, [parts](Step step) { return parts->upper_bound(step)->second.at(step); },
            std::move(turns)};
}

} // namespace

Spec constantCurve(double value) { return Spec(findKind(curveKinds(), "constant"), {{"value", value}}); }

bool isConstant(const Spec& curve) { return curve.kind().name == "constant" && curve.past().empty(); }

Step stairLength(const Spec& curve, const Timeline& timeline) {
    return std::min(curve.steps("every", timeline), timeline.steps);
}

Curve withStairsOf(const Spec& curve, const CurveContext& context,
                   const std::function<Curve(const CurveContext&)>& build) {
    const KindView view = kindView(curve, context);
    const Curve shape = build(view.context);
    return behaviour(curve).stairs == Stairs::LaidOut ? shape.stretched(view.scale, context.timeline.steps)
                                                      : shape.sampled(stairLength(curve, context.timeline));
}

Curve buildCurve(const Spec& curve, const CurveContext& context) {
    Curve present = withStairsOf(curve, context,
                                 [&](const CurveContext& own) { return behaviour(curve).build(curve, own); });
    return curve.past().empty() ? std::move(present) : afterPast(std::move(present), curve.past(), context);
}

Curve earlierCurve(const EarlierPart& part, const CurveContext& context) {
    checkSpec(part.curve, "");
    return buildCurve(part.curve, {{part.steps, context.timeline.stepsPerEpoch}, context.channel});
}

std::string curveNotice(const Spec& curve, const CurveContext& context) {
    return behaviour(curve).notice ? behaviour(curve).notice(curve, kindView(curve, context).context) : "";
}

std::vector<Handle> curveHandles(const Spec& curve, const CurveContext& context) {
    if (!behaviour(curve).handles) {
        return {};
    }
    const KindView view = kindView(curve, context);
    std::vector<Handle> handles = behaviour(curve).handles(curve, view.context);
    for (Handle& handle : handles) {
        handle.step *= view.scale;
        handle.lead *= view.scale;
    }
    return handles;
}

Spec dragHandle(const Spec& curve, const CurveContext& context, const Handle& handle, Move move) {
    const KindView view = kindView(curve, context);
    Handle own = handle;
    own.step /= view.scale;
    own.lead /= view.scale;
    move = tidied(move, view);
    // What has not moved keeps its spelling.
    if (!own.movesInTime || move.step == own.step) {
        move.step.reset();
    }
    if (!own.movesInValue || move.value == own.value) {
        move.value.reset();
    }
    return move.step || move.value
               ? behaviour(curve).drag(curve, view.context, own, move).withPast(curve.past())
               : curve;
}

Spec insertHandle(const Spec& curve, const CurveContext& context, Move at) {
    const KindView view = kindView(curve, context);
    return behaviour(curve).insert(curve, view.context, tidied(at, view));
}

Spec drawStroke(const Spec& curve, const CurveContext& context, CurvePoint from, CurvePoint to) {
    const KindView view = kindView(curve, context);
    return behaviour(curve)
        .stroke(curve, view.context, tidied(from, view), tidied(to, view))
        .withPast(curve.past());
}

double statedPeak(const Spec& curve, const Curve& built) {
    const double highest = built.peak();
    return curve.find("peak") ? std::max(highest, curve.number("peak")) : highest;
}

Spec scaledCurve(const Spec& curve, double from, double to) {
    const auto scale = [&](double level) { return from == 0 ? to : roundToDigits(level / from * to, 12); };
    std::vector<EarlierPart> past = curve.past();
    for (EarlierPart& part : past) {
        part.curve = scaledCurve(part.curve, from, to);
    }
    Spec scaled = curve.withPast(std::move(past));
    for (const Field& field : curve.kind().fields) {
        if (field.isLevel && field.type == FieldType::Numbers) {
            Numbers levels = curve.numbers(field.name);
            std::ranges::transform(levels, levels.begin(), scale);
            scaled = scaled.with(field.name, std::move(levels));
        } else if (field.isLevel && field.type == FieldType::Points) {
            Points points = curve.points(field.name);
            for (Point& point : points) {
                point.value = scale(point.value);
            }
            scaled = scaled.with(field.name, std::move(points));
        } else if (field.isLevel && (curve.given().contains(field.name) || curve.number(field.name) != 0)) {
            scaled = scaled.with(field.name, scale(curve.number(field.name)));
        }
    }
    return scaled;
}

Spec convertCurve(const Spec& curve, const Curve& built, const CurveContext& context, const Kind& kind) {
    return &kind == &curve.kind() ? curve
                                  : behaviour(Spec(kind))
                                        .replacing({profileOf(curve, built, context), curve, built}, context)
                                        .withPast(curve.past());
}

} // namespace lrlab
