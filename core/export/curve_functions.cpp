#include "core/export/curve_functions.h"

#include "core/curves/python_curve.h"
#include "core/export/template.h"

#include <algorithm>

namespace lrlab {

std::string CurveFunctions::nameOf(const PlannedCurve& curve) {
    const auto [known, isNew] = names_.try_emplace(&curve);
    if (!isNew) {
        return known->second;
    }
    const int number = ++counts_[curve.channel];
    const std::string suffix = number == 1 ? "" : cat("_", number);
    std::string table = cat(channelName(curve.channel), "_values", suffix);
    std::ranges::transform(table, table.begin(), [](char letter) {
        return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    });
    if (behaviour(curve.spec).isTable) {
        tables_.emplace_back(&curve.spec, table);
    }
    const PythonCurve code = pythonCurve(curve.spec, plan_.context(curve), table);
    for (const std::string& definition : code.definitions) {
        if (std::ranges::find(definitions_, definition) == definitions_.end()) {
            definitions_.push_back(definition);
        }
    }
    known->second = cat(channelName(curve.channel), "_at", suffix);
    functions_.push_back(
        cat("def ", known->second, "(step: int, total: int) -> float:\n    return ", code.expression, "\n"));
    return known->second;
}

std::string CurveFunctions::text(const Keywords& constants, const std::string& rest, bool withStretch) const {
    std::string assignments = cat("DESIGN_STEPS = ", plan_.timeline.steps, "\n");
    for (const auto& [name, value] : constants) {
        assignments += cat(name, " = ", value, "\n");
    }
    const std::string curves = cat(join(definitions_, "\n\n"), "\n\n", join(functions_, "\n\n"), "\n\n");
    Conditions needs;
    if (withStretch || curves.find("stretch(") != std::string::npos) {
        needs.insert("stretch");
    }
    if (curves.find(": Curve") != std::string::npos) {
        needs.insert("curve_type");
    }
    return fillTemplate("design", {{"constants", assignments}, {"curves", curves + rest}}, needs);
}

std::string CurveFunctions::tableOf(const Spec& curve) const {
    const auto found =
        std::ranges::find_if(tables_, [&](const auto& table) { return *table.first == curve; });
    return found == tables_.end() ? "" : found->second;
}

} // namespace lrlab
