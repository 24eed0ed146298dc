#include "core/export/curve_functions.h"

#include "core/curves/curves.h"
#include "core/formula/python_expression.h"

#include <algorithm>

namespace lrlab {
namespace {

std::string tableText(const std::string& name, const Numbers& values) {
    constexpr std::size_t lineWidth = 78;
    std::string rows;
    std::string row;
    for (const double value : values) {
        const std::string item = exact(value) + ",";
        if (row.size() + item.size() >= lineWidth) {
            rows += "   " + row + "\n";
            row.clear();
        }
        row += " " + item;
    }
    return cat(name, " = [\n", rows, "   ", row, "\n]  # fmt: skip\n");
}

} // namespace

const char* pythonStairsOf(const Kind& kind) {
    return static_cast<const CurveKind&>(kind).does.stairs == Stairs::LaidOut ? "laid_out" : "sampled";
}

std::string pythonFormulaOf(const Spec& curve) {
    return pythonExpression(parseFormula(curve.text("expr"), {"t", "T"}), {"step", "total"});
}

std::string CurveFunctions::stepsOf(const Duration& duration) const {
    // A share keeps its fraction of a step, which counts once the design is stretched.
    constexpr Step finer = 10'000'000;
    const Step steps = duration.steps(timeline_, "");
    const bool isWhole = duration.unit() != Duration::Unit::Percent ||
                         duration.steps({.steps = finer * timeline_.steps}, "") == finer * steps;
    return isWhole ? cat(steps)
                   : cat(timeline_ == plan_.timeline ? "DESIGN_STEPS" : cat(timeline_.steps),
                         " * Fraction(\"", exactDecimal(duration.amount()), "\") / 100");
}

std::string CurveFunctions::valueOf(const Spec& curve, const Field& field, const std::string& stem) {
    Strings items;
    switch (field.type) {
    case FieldType::Duration: return stepsOf(curve.duration(field.name));
    case FieldType::Durations:
        for (const Duration& duration : curve.durations(field.name)) {
            items.push_back(stepsOf(duration));
        }
        return pythonList("", items, 1);
    case FieldType::Points:
        for (const Point& point : curve.points(field.name)) {
            items.push_back(pythonDictionary("", {{"at", stepsOf(point.at)},
                                                  {"value", pythonNumber(point.value)},
                                                  {"shape", pythonString(point.shape)}}));
        }
        return pythonList("", items, 1);
    case FieldType::Numbers: {
        std::string table = stem + "_values";
        std::ranges::transform(table, table.begin(), [](char letter) {
            return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
        });
        tables_.emplace_back(&curve, table);
        definitions_ += tableText(table, curve.numbers(field.name));
        return table;
    }
    case FieldType::Text:
        definitions_ += cat("\ndef ", stem, "_formula(step: int, total: int) -> float:\n    return ",
                            pythonFormulaOf(curve), "\n\n");
        return stem + "_formula";
    default: return pythonValue(field, *curve.find(field.name));
    }
}

std::string CurveFunctions::withStairs(const Spec& curve, const std::string& code) const {
    return stairLength(curve, timeline_) == 1 ? code
                                              : cat("partial(", pythonStairsOf(curve.kind()), ", ", code,
                                                    ", ", stepsOf(curve.duration("every")), ")");
}

std::string CurveFunctions::partialOf(const Spec& curve, const std::string& stem, const std::string& levels) {
    Keywords arguments{{"", pythonFunctionOf(curve.kind())}};
    for (const Field& field : curve.kind().fields) {
        if (field.name != "every" && curve.find(field.name)) {
            arguments.emplace_back(field.name, valueOf(curve, field, stem));
        }
    }
    if (!levels.empty()) {
        arguments.emplace_back("levels", levels);
    }
    const std::string call = pythonCall("partial", arguments);
    return curve.find("every") ? withStairs(curve, call) : call;
}

std::string CurveFunctions::withPast(const Spec& curve, const std::string& stem, const std::string& code) {
    Strings parts;
    for (const auto& [until, steps, earlier] : curve.past()) {
        const std::string name = cat(stem, "_until_", until);
        timeline_.steps = steps;
        const std::string made = partialOf(earlier, name);
        definitions_ += cat(name, " = ", made, "\n");
        parts.push_back(cat("(", until, ", ", steps, ", ", name, ")"));
    }
    timeline_ = plan_.timeline;
    if (parts.empty()) {
        return code;
    }
    definitions_ += cat(stem, "_from_", startOfPresent(curve), " = ", code, "\n");
    return pythonCall("partial", {{"", "after_past"},
                                  {"", pythonList("", parts, 1)},
                                  {"", cat(stem, "_from_", startOfPresent(curve))}});
}

std::string CurveFunctions::nameOf(const PlannedCurve& curve) {
    const auto [known, isNew] = names_.try_emplace(&curve);
    if (!isNew) {
        return known->second;
    }
    const int number = ++counts_[curve.channel];
    const std::string stem = cat(channelName(curve.channel), number == 1 ? "" : cat("_", number));
    const Spec& spec = curve.spec;
    std::string code;
    if (!behaviour(spec).followsRate) {
        code = partialOf(spec, stem);
    } else if (const Spec& rate = *plan_.context(curve).rate; behaviour(rate).mirrored) {
        const std::string high = pythonNumber(spec.number("high"));
        code = withStairs(
            spec,
            partialOf(rate, stem, cat("(", high, ", ", pythonNumber(spec.number("low")), ", ", high, ")")));
    } else {
        code = partialOf(constantCurve(spec.number("high")), stem);
    }
    known->second = stem + "_at";
    code = withPast(spec, stem, code);
    definitions_ += cat(known->second, " = ", code, "\n");
    return known->second;
}

std::string CurveFunctions::constants(const Keywords& further) const {
    std::string assignments = cat("DESIGN_STEPS = ", plan_.timeline.steps, "\n");
    for (const auto& [name, value] : further) {
        assignments += cat(name, " = ", value, "\n");
    }
    return assignments;
}

std::string CurveFunctions::definitions() const {
    return "LENGTH = Length(DESIGN_STEPS, DESIGN_STEPS)\n" + definitions_;
}

std::string CurveFunctions::tableOf(const Spec& curve) const {
    const auto found =
        std::ranges::find_if(tables_, [&](const auto& table) { return *table.first == curve; });
    return found == tables_.end() ? "" : found->second;
}

} // namespace lrlab
