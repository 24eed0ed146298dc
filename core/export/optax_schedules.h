#pragma once

#include "core/export/curve_functions.h"
#include "core/export/template.h"

namespace lrlab {

/// The schedules of an optax export: optax's own where they give the curve, or else a table of it.
class OptaxSchedules {
public:
    /// `needs` gets the blocks of the template that the schedules call.
    OptaxSchedules(const Plan& plan, CurveFunctions& functions, Conditions& needs)
        : plan_(plan), functions_(functions), needs_(needs) {}

    /// Defines the schedule when it is first asked for.
    std::string nameOf(const PlannedCurve& curve, double scale);

    const std::string& definitions() const { return definitions_; }

private:
    std::string assignment(const std::string& name, const PlannedCurve& curve, double scale);

    const Plan& plan_;
    CurveFunctions& functions_;
    Conditions& needs_;
    std::map<std::pair<const PlannedCurve*, double>, std::string> names_;
    PerChannel<int> counts_;
    std::string definitions_;
};

} // namespace lrlab
