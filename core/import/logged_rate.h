#pragma once

#include "core/analysis/samples.h"
#include "core/import/import.h"

namespace lrlab::importing {

struct LoggedRate {
    /// Settled, and by the log's own steps.
    CurveSamples samples;
    /// The entry of step s most likely has the rate of update s − `lag`, which is 0 or 1.
    Step lag = 0;
    /// The share of the peak by which its digits may be off.
    double tolerance = 1e-9;
};

/// Sets the project's rate, to a standard schedule over `steps` where one fits, and its length. Returns the
/// lag that it went by.
Step setLoggedRate(Imported& imported, const LoggedRate& rate, Step steps);

/// The length of a standard schedule that has these rates, for a log that does not say; empty when none has.
std::optional<Step> likelyLengthOf(const LoggedRate& rate);

} // namespace lrlab::importing
