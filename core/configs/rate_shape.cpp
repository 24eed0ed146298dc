#include "core/configs/rate_shape.h"

#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <cmath>
#include <regex>

namespace lrlab {
namespace {

using Fall = RateShape::Fall;
using Ramp = RateShape::Ramp;

const std::vector<std::pair<std::string, Fall>>& fallNames() {
    static const std::vector<std::pair<std::string, Fall>> names{
        {"linear", Fall::Linear},    {"cosine", Fall::Cosine},    {"sqrt", Fall::Sqrt},
        {"halving", Fall::Halving},  {"polynomial", Fall::Power}, {"inverse_sqrt", Fall::InverseSqrt},
        {"restarts", Fall::Restarts}};
    return names;
}

const Strings& rampNames() {
    static const Strings names{"to_peak", "ahead", "to_fall"};
    return names;
}

/// A share of a length is seldom whole to the last bit.
double snapped(double place) {
    return std::abs(place - std::round(place)) <= 1e-13 * place ? std::round(place) : place;
}

class CurveMaker {
public:
    CurveMaker(RateShape shape, const Timeline& timeline)
        : shape_(shape), timeline_(timeline), steps_(static_cast<double>(timeline.steps)) {
        for (double* place : {&shape_.warmup, &shape_.fallFrom, &shape_.fallTo}) {
            *place = snapped(*place);
        }
        if (shape_.warmup == 0) {
            shape_.start = 0;
            shape_.ramp = Ramp::ToPeak;
        }
        if (shape_.fall == Fall::None) {
            shape_.fallFrom = shape_.fallTo = steps_;
            shape_.end = shape_.peak;
        }
        shape_.fall = shape_.fall == Fall::Power && shape_.power == 1 ? Fall::Linear : shape_.fall;
    }

    Spec curve() const {
        if (shape_.fall == Fall::None && shape_.warmup == 0) {
            return constantCurve(shape_.peak);
        }
        Json json = fields();
        if (shape_.every > 1) {
            json["every"] = duration(static_cast<double>(shape_.every));
        }
        return curveOf(json);
    }

private:
    Json duration(double steps) const {
        const auto whole = static_cast<Step>(steps);
        const Duration inEpochs = Duration::spanning(whole, Duration::Unit::Epochs, timeline_);
        return timeline_.stepsPerEpoch && 2 * whole % *timeline_.stepsPerEpoch == 0 ? Json(inEpochs.text())
                                                                                    : Json(whole);
    }

    std::string fallName() const {
        return std::ranges::find(fallNames(), shape_.fall, &std::pair<std::string, Fall>::second)->first;
    }

    Json withLevels(const std::string& kind) const {
        Json json{{"kind", kind}, {"peak", shape_.peak}};
        if (shape_.warmup > 0) {
            json["warmup"] = duration(shape_.warmup);
        }
        if (shape_.end != 0 && shape_.fall != Fall::None && shape_.fall != Fall::InverseSqrt) {
            json["end"] = shape_.end;
        }
        return json;
    }

    Json fields() const {
        const RateShape& s = shape_;
        const bool isWhole =
            std::ranges::all_of(std::array{s.warmup, s.fallFrom, s.fallTo},
                                [&](double place) { return place == std::floor(place) && place >= 0; }) &&
            s.fallTo <= steps_ && s.fallFrom <= s.fallTo;
        const bool isPlain = isWhole && s.start == 0 && s.ramp == Ramp::ToPeak && s.fallEvery == 1 &&
                             s.fallTo == steps_ && s.fallFrom >= s.warmup && s.fallFrom < steps_;
        const bool isUsual = s.fall == Fall::Linear || s.fall == Fall::Cosine;
        if (isPlain && !s.hasPlateau() && (isUsual || s.fall == Fall::Power)) {
            Json json = withLevels(fallName());
            json.update(s.fall == Fall::Power ? Json{{"power", s.power}} : Json::object());
            return json;
        }
        if (isPlain && s.fall == Fall::InverseSqrt && s.warmup > 0 &&
            s.peak * std::sqrt(s.warmup / steps_) >= s.end) {
            return withLevels(fallName());
        }
        if (isPlain && (isUsual || s.fall == Fall::Sqrt)) {
            Json json = withLevels("wsd");
            json.update({{"decay", duration(steps_ - s.fallFrom)}, {"shape", fallName()}});
            return json;
        }
        if (isWhole && s.fall != Fall::InverseSqrt &&
            (s.fall != Fall::Restarts ||
             (s.power == std::floor(s.power) && s.power >= 1 && s.power <= 1000))) {
            return rampedFields();
        }
        return {{"kind", "formula"}, {"expr", formulaOfShape(s)}, {"scale", s.peak}};
    }

    Json rampedFields() const {
        const RateShape& s = shape_;
        Json json = withLevels("ramped");
        if (s.start != 0) {
            json["start"] = s.start;
        }
        if (s.fallFrom != s.warmup) {
            json["decay"] = s.fallFrom == 0 ? Json("100%") : duration(s.fallTo - s.fallFrom);
        }
        if (s.fall == Fall::Power) {
            json["power"] = s.power;
        } else if (s.fall == Fall::Restarts) {
            json.update({{"shape", "cosine"}, {"cycles", std::llround(s.power)}});
        } else if (s.fall != Fall::None) {
            json["shape"] = fallName();
        }
        if (s.fallTo < steps_) {
            json["tail"] = duration(steps_ - s.fallTo);
        }
        if (s.ramp != Ramp::ToPeak) {
            json["ramp"] = rampNames()[static_cast<std::size_t>(s.ramp)];
        }
        if (s.fallEvery > 1) {
            json["fall_every"] = duration(static_cast<double>(s.fallEvery));
        }
        return json;
    }

    RateShape shape_;
    Timeline timeline_;
    double steps_;
};

std::string fallFormula(const RateShape& shape) {
    const std::string t =
        shape.fallEvery > 1 ? cat("floor(t / ", shape.fallEvery, ") * ", shape.fallEvery) : "t";
    const std::string passed = shape.fallFrom == 0 ? t : cat("(", t, " - ", shape.fallFrom, ")");
    const std::string u = cat(passed, " / ", shape.fallTo - shape.fallFrom);
    const double floor = shape.peak > 0 ? shape.end / shape.peak : 0;
    std::string left;
    switch (shape.fall) {
    case Fall::None: return "1";
    case Fall::Linear: left = "1 - " + u; break;
    case Fall::Cosine: left = cat("(1 + cos(pi * ", u, ")) / 2"); break;
    case Fall::Sqrt: left = cat("1 - sqrt(", u, ")"); break;
    case Fall::Halving: left = cat("2 * 0.5 ^ (", u, ") - 1"); break;
    case Fall::Power: left = cat("(1 - ", u, ") ^ ", shape.power); break;
    case Fall::Restarts: left = cat("(1 + cos(pi * mod(", shape.power, " * (", u, "), 1))) / 2"); break;
    case Fall::InverseSqrt:
        return cat("t > ", shape.fallTo, " ? ", floor, " : max(", floor, ", sqrt(", shape.fallFrom,
                   " / max(t, ", shape.fallFrom, ")))");
    }
    return cat(t, " >= ", shape.fallTo, " ? ", floor, " : ",
               shape.hasPlateau() ? cat(t, " <= ", shape.fallFrom, " ? 1 : ") : "",
               floor == 0 ? left : cat(floor, " + (1 - ", floor, ") * (", left, ")"));
}

} // namespace

double RateShape::endShare() const { return peak > 0 ? roundToDigits(end / peak, 12) : 0; }

RateShape RateShape::slowed(double pace) const {
    RateShape slow = *this;
    for (double* place : {&slow.warmup, &slow.fallFrom, &slow.fallTo}) {
        *place /= pace;
    }
    return slow;
}

Spec curveOfShape(const RateShape& shape, const Timeline& timeline) {
    return CurveMaker(shape, timeline).curve();
}

std::string formulaOfShape(const RateShape& shape) {
    std::string fall = fallFormula(shape);
    if (shape.warmup == 0) {
        return fall;
    }
    std::string rise = cat(shape.ramp == Ramp::Ahead ? "(t + 1)" : "t", " / ", shape.warmup);
    if (const double start = shape.peak > 0 ? shape.start / shape.peak : 0;
        start != 0 || shape.ramp == Ramp::ToFall) {
        rise = cat(start, " + (", shape.ramp == Ramp::ToFall ? "(" + fall + ")" : "1", " - ", start, ") * ",
                   rise);
    }
    return cat("t < ", shape.warmup, " ? ", rise, " : ", fall);
}

std::optional<RateShape> shapeOfCurve(const Spec& curve, const Timeline& timeline) {
    const std::string& kind = curve.kind().name;
    const auto steps = static_cast<double>(timeline.steps);
    const auto place = [&](const char* name) {
        return curve.find(name) ? static_cast<double>(curve.steps(name, timeline)) : 0;
    };
    const auto level = [&](const char* name) { return curve.find(name) ? curve.number(name) : 0; };
    if (!curve.past().empty()) {
        return std::nullopt;
    }
    if (isConstant(curve)) {
        return RateShape{.peak = level("value"), .fallTo = steps};
    }
    if (kind == "points" && curve.points("points").size() == 2) {
        const Point& first = curve.points("points")[0];
        const Point& last = curve.points("points")[1];
        const auto warmup = static_cast<double>(last.at.steps(timeline, ""));
        const bool rises =
            first.at.steps(timeline, "") == 0 && first.shape == "linear" && first.value < last.value;
        return rises ? std::optional(RateShape{Fall::None, last.value, first.value, 0, warmup, warmup, steps})
                     : std::nullopt;
    }
    const auto fall = std::ranges::find(fallNames(), curve.find("shape") ? curve.text("shape") : kind,
                                        &std::pair<std::string, Fall>::first);
    if (fall == fallNames().end() || (kind == "restarts" && curve.whole("mult") != 1)) {
        return std::nullopt;
    }
    RateShape shape{fall->second, level("peak"), level("start"), level("end"), place("warmup")};
    shape.fallTo = std::max(0.0, steps - place("tail"));
    shape.fallFrom = curve.find("decay") ? std::max(0.0, shape.fallTo - place("decay")) : shape.warmup;
    shape.fall = shape.fallFrom >= steps ? Fall::None : shape.fall;
    shape.power = kind == "restarts" ? steps / place("period") : (curve.find("power") ? level("power") : 1);
    if (kind == "ramped" && curve.whole("cycles") > 1) {
        shape.fall = Fall::Restarts;
        shape.power = curve.number("cycles");
    } else if (kind == "ramped" && shape.power != 1 && shape.fall != Fall::None) {
        shape.fall = Fall::Power;
    }
    return shape;
}

Spec slowedCurve(const Spec& curve, Step steps, Step pace) {
    if (pace == 1) {
        return curve;
    }
    if (const std::optional<RateShape> shape = shapeOfCurve(curve, {steps * pace})) {
        return curveOfShape(shape->slowed(static_cast<double>(pace)), {steps});
    }
    static const std::regex clock(R"(\b([tT])\b)");
    return curve.with("expr", std::regex_replace(curve.text("expr"), clock, cat("($1 * ", pace, ")")));
}

} // namespace lrlab
