#pragma once

#include "core/export/python_text.h"
#include "core/project/plan.h"

namespace lrlab {

/// The Python functions `NAME(step, total)` of the curves that an export uses.
class CurveFunctions {
public:
    explicit CurveFunctions(const Plan& plan) : plan_(plan) {}

    /// Defines the function when it is first asked for.
    std::string nameOf(const PlannedCurve& curve);

    /// `DESIGN_STEPS` and further constants, the functions with what they need, and then `rest`.
    std::string text(const Keywords& constants, const std::string& rest = {}, bool withStretch = false) const;

    /// The name of the Python list that holds a list curve's values; empty when there is none.
    std::string tableOf(const Spec& curve) const;

private:
    const Plan& plan_;
    std::map<const PlannedCurve*, std::string> names_;
    std::vector<std::pair<const Spec*, std::string>> tables_;
    PerChannel<int> counts_;
    Strings definitions_;
    Strings functions_;
};

} // namespace lrlab
