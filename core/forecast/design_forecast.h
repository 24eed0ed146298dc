#pragma once

#include "core/forecast/predictor.h"

namespace lrlab {

struct DesignForecast {
    ResultPtr result;
    /// What to bear in mind.
    Strings notices;
};

/// Throws an InputError that says why the runs do not speak for this design, and what would help.
DesignForecast forecastOf(const Predictor& predictor, const Plan& design);

} // namespace lrlab
