#pragma once

#include "core/base/random.h"
#include "core/curves/curves.h"
#include "core/curves/shapes.h"

#include <algorithm>

namespace lrlab::test {

/// Fills a kind's fields with values that each field allows, edges included.
class RandomFields {
public:
    RandomFields(Random& random, const Timeline& timeline) : random_(random), timeline_(timeline) {}

    Spec of(const Kind& kind) {
        Spec spec(kind);
        for (const Field& field : kind.fields) {
            if (field.required || (field.isLevel && kind.name == "range") ||
                random_.below(field.name == "every" ? 5 : 2) == 0) {
                spec = spec.with(field.name, value(field));
            }
        }
        if (spec.find("low") && spec.number("low") > spec.number("high")) {
            spec = spec.with("low", spec.number("high"));
        }
        if (spec.find("phase_ratio")) {
            spec = spec.find("fall_ratio")
                       ? spec.with("fall_ratio", spec.number("fall_ratio") * (1 - spec.number("phase_ratio")))
                       : spec.with("phase_ratio", spec.number("phase_ratio") / 2);
        }
        if (spec.find("shape") && spec.text("shape") == "log") {
            spec = spec.with("end", level());
        }
        return spec;
    }

private:
    /// Above 0 and below 1, which suits every channel and shape.
    double level() { return 0.001 + 0.99 * random_.uniform(); }

    Duration duration(Step least, Step most) {
        const Step steps = least + static_cast<Step>(random_.below(std::max(least, most) - least + 1));
        return Duration::spanning(random_.below(6) == 0 ? least : steps,
                                  static_cast<Duration::Unit>(random_.below(3)), timeline_);
    }

    Points points() {
        Points all(1 + random_.below(6));
        for (Point& point : all) {
            point = {duration(0, timeline_.steps + 2), level(),
                     shapeNames()[random_.below(shapeNames().size())]};
        }
        std::ranges::stable_sort(all, {}, [&](const Point& point) { return point.at.steps(timeline_, ""); });
        return all;
    }

    double number(const Field& field) {
        if (field.isLevel) {
            return level();
        }
        if (field.name.find("div") != std::string::npos) {
            return 1 + 30 * random_.uniform();
        }
        const double most =
            std::isfinite(field.bounds.high) ? field.bounds.high : (field.name == "gamma" ? 1 : 4);
        return most * std::clamp(1.2 * random_.uniform() - 0.1, 0.0, 1.0);
    }

    Value value(const Field& field) {
        switch (field.type) {
        case FieldType::Whole: return 1.0 + static_cast<double>(random_.below(3));
        case FieldType::Flag: return random_.below(2) == 0;
        case FieldType::Choice: return field.choices[random_.below(field.choices.size())];
        case FieldType::Text:
            return std::string(random_.below(2) == 0 ? "0.9 * 0.97^t" : "0.5 + 0.4 * sin(9 * t / T)");
        case FieldType::Numbers: return Numbers{level(), level(), level(), level(), level()};
        case FieldType::Duration: return duration(static_cast<Step>(field.bounds.low), timeline_.steps / 2);
        case FieldType::Durations:
            return Durations{duration(0, timeline_.steps), duration(0, timeline_.steps)};
        case FieldType::Points: return points();
        default: return number(field);
        }
    }

    Random& random_;
    Timeline timeline_;
};

} // namespace lrlab::test
