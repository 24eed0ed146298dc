#pragma once

#include "core/export/python_text.h"
#include "core/project/plan.h"

namespace lrlab {

/// The function of the Python package's `standalone/curves.py` that gives a kind of curve.
inline std::string pythonFunctionOf(const Kind& kind) { return kind.name + "_curve"; }
/// The one that makes stairs of it.
const char* pythonStairsOf(const Kind& kind);
/// A formula curve's, in `step` and `total`.
std::string pythonFormulaOf(const Spec& curve);

/// The Python functions `NAME(step, length)` of the curves that an export uses.
class CurveFunctions {
public:
    explicit CurveFunctions(const Plan& plan) : plan_(plan), timeline_(plan.timeline) {}

    /// Defines the function when it is first asked for.
    std::string nameOf(const PlannedCurve& curve);

    /// `DESIGN_STEPS` and further constants.
    std::string constants(const Keywords& further = {}) const;
    /// `LENGTH` and the functions.
    std::string definitions() const;

    /// The name of the Python list that holds a list curve's values; empty when there is none.
    std::string tableOf(const Spec& curve) const;

private:
    /// `stem` starts the names of what the curve's fields need defined.
    std::string partialOf(const Spec& curve, const std::string& stem, const std::string& levels = {});
    std::string withPast(const Spec& curve, const std::string& stem, const std::string& code);
    std::string withStairs(const Spec& curve, const std::string& code) const;
    std::string valueOf(const Spec& curve, const Field& field, const std::string& stem);
    std::string stepsOf(const Duration& duration) const;

    const Plan& plan_;
    /// Of the curve that is being written, which may be an earlier one.
    Timeline timeline_;
    std::map<const PlannedCurve*, std::string> names_;
    std::vector<std::pair<const Spec*, std::string>> tables_;
    PerChannel<int> counts_;
    std::string definitions_;
};

} // namespace lrlab
