#pragma once

#include "core/forecast/predictor.h"

namespace lrlab {

struct BestSchedule {
    /// The design itself where that keeps to the peaks that were seen, and none was found that ends lower.
    Project project;
    Estimate gain;
    bool leavesUntriedPeak = false;

    /// A sentence.
    std::string verdict() const;
};

/// The design with the rate that is forecast to end lowest: a plateau at a peak that has been seen, and a
/// fall with one bend. The steps that a run has `taken` stay as they are. Throws an InputError when too few
/// are left.
BestSchedule bestScheduleOf(const Predictor& predictor, const Plan& design, Step taken);

} // namespace lrlab
