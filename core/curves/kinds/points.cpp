// Corners, joined by segments that each have a shape.
#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/fields.h"
#include "core/curves/fitting.h"
#include "core/curves/shapes.h"

#include <algorithm>
#include <memory>
#include <set>

namespace lrlab {
namespace points_curve {

/// As a share of the curve's height: about a pixel.
constexpr double conversionTolerance = 0.002;

struct Corner {
    Step step = 0;
    double value = 0;
    SegmentShape shape = SegmentShape::Linear;
};

bool endsLogSegment(const Points& points, std::size_t index) {
    return (index > 0 && points[index - 1].shape == "log") ||
           (index + 1 < points.size() && points[index].shape == "log");
}

void check(const Spec& spec) {
    const Points& points = spec.points("points");
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i].value <= 0 && endsLogSegment(points, i)) {
            throw InputError(
                itemPath("points", i) + ".value",
                cat("expected a number above 0 at the end of a log segment, got ", points[i].value));
        }
    }
}

std::vector<Corner> cornersOf(const Spec& spec, const Timeline& timeline) {
    std::vector<Corner> corners;
    for (const Point& point : spec.points("points")) {
        const std::string path = itemPath("points", corners.size()) + ".at";
        const Step step = point.at.steps(timeline, path);
        if (!corners.empty() && step < corners.back().step) {
            throw InputError(path, cat("expected step ", corners.back().step,
                                       " or later, since points go in order, got step ", step));
        }
        corners.push_back({step, point.value, shapeNamed(point.shape)});
    }
    return corners;
}

Curve build(const Spec& spec, const CurveContext& context) {
    const auto corners = std::make_shared<const std::vector<Corner>>(cornersOf(spec, context.timeline));
    std::vector<Step> turns;
    for (const Corner& corner : *corners) {
        turns.insert(turns.end(), {corner.step - 1, corner.step});
    }
    const auto value = [corners](Step step) {
        const auto next = std::ranges::upper_bound(*corners, step, {}, &Corner::step);
        if (next == corners->begin() || next == corners->end()) {
            return (next == corners->begin() ? corners->front() : corners->back()).value;
        }
        const Corner& from = next[-1];
        return shaped(from.shape, from.value, next->value,
                      static_cast<double>(step - from.step) / static_cast<double>(next->step - from.step));
    };
    return {context.timeline.steps, value, std::move(turns)};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    if (!old.spec.find("warmup") || !old.spec.find("end") || stairLength(old.spec, context.timeline) > 1 ||
        steps < 2) {
        return fittedPoints(old.curve, conversionTolerance);
    }
    // These reach their end value just after the last step, and a point there makes the last segment exact.
    const Curve whole(steps + 1,
                      [&](Step step) { return step < steps ? old.curve.at(step) : old.spec.number("end"); },
                      {old.curve.turns().begin(), old.curve.turns().end() - 1});
    const Spec fitted = fittedPoints(whole, conversionTolerance);
    Points points = fitted.points("points");
    points.back().at = *Duration::parse("100%");
    return fitted.with("points", std::move(points));
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all;
    for (const Corner& corner : cornersOf(spec, context.timeline)) {
        if (corner.step <= context.timeline.steps) {
            all.push_back({.name = cat("point ", all.size() + 1),
                           .step = corner.step,
                           .value = corner.value,
                           .movesInTime = true,
                           .item = all.size()});
        }
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    const std::vector<Corner> corners = cornersOf(spec, context.timeline);
    const std::size_t index = *handle.item;
    Points points = spec.points("points");
    if (move.step) {
        const Step earliest = index > 0 ? corners[index - 1].step : 0;
        const Step latest = index + 1 < corners.size() ? corners[index + 1].step : context.timeline.steps;
        points[index].at =
            Duration::spanning(std::clamp(*move.step, earliest, latest), move.unit, context.timeline);
    }
    if (move.value && (*move.value > 0 || !endsLogSegment(points, index))) {
        points[index].value = *move.value;
    }
    return spec.with("points", std::move(points));
}

/// A log segment that has come to touch 0 goes straight.
Spec withPoints(const Spec& spec, Points points) {
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        if (points[i].shape == "log" && std::min(points[i].value, points[i + 1].value) <= 0) {
            points[i].shape = Point().shape;
        }
    }
    return spec.with("points", std::move(points));
}

Spec insert(const Spec& spec, const CurveContext& context, const Move& at) {
    const std::vector<Corner> corners = cornersOf(spec, context.timeline);
    const auto index = std::ranges::upper_bound(corners, *at.step, {}, &Corner::step) - corners.begin();
    Points points = spec.points("points");
    const Point added{Duration::spanning(*at.step, at.unit, context.timeline), *at.value,
                      index > 0 ? points[index - 1].shape : Point().shape};
    points.insert(points.begin() + index, added);
    return withPoints(spec, std::move(points));
}

Spec remove(const Spec& spec, std::size_t item) {
    Points points = spec.points("points");
    if (points.size() > 1) {
        points.erase(points.begin() + static_cast<std::ptrdiff_t>(item));
    }
    return withPoints(spec, std::move(points));
}

/// Places in different units can pass each other as they are rounded.
Spec resized(const Spec&, const CurveContext&, Spec scaled, const Timeline& to) {
    Points points = scaled.points("points");
    for (std::size_t i = 1; i < points.size(); ++i) {
        if (points[i].at.steps(to, "") < points[i - 1].at.steps(to, "")) {
            points[i].at = points[i - 1].at;
        }
    }
    scaled = scaled.with("points", std::move(points));
    return scaled;
}

} // namespace points_curve

const CurveKind& pointsKind() {
    using namespace points_curve;
    static const CurveKind kind{
        {.name = "points",
         .label = "Points",
         .help = "Any shape, from points that you add and drag and the segments between them.",
         .fields = {{.name = "points",
                     .label = "Points",
                     .help = "A place, its value, and the shape of the way to the next point: linear, "
                             "cosine, log, sqrt or hold.",
                     .type = FieldType::Points,
                     .required = true,
                     .bounds = Bounds::atLeast(0),
                     .fewestItems = 1,
                     .choices = shapeNames(),
                     .isLevel = true},
                    everyField()},
         .check = check},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .insert = insert,
         .remove = remove,
         .resized = resized}};
    return kind;
}

} // namespace lrlab
