#pragma once

#include "core/results/run_result.h"

namespace lrlab {

/// A loss, or a difference of two, and how far either way its band of 90% reaches.
struct Estimate {
    double value = 0;
    double reach = 0;

    /// Such as `3.012 ± 0.018`.
    std::string text() const;
    /// Of a difference: its band does not take in 0.
    bool isClear() const { return std::abs(value) > reach; }
};

/// The loss that is expected after some of a run's steps, the last among them.
struct Outlook {
    std::vector<Step> steps;
    std::vector<Estimate> losses;
    /// No band goes below it.
    double least = -HUGE_VAL;
    bool isValidated = false;
    /// It ends before it has come as far as the first points of the runs.
    bool isTooEarly = false;
    /// The first step whose rate is above any that was seen.
    std::optional<Step> unseenFrom;
    /// Independent deviations of the last loss: those that every outlook of one fit shares, and its own.
    Numbers sharedDoubts;
    double ownDoubt = 0;

    const Estimate& last() const { return losses.back(); }
};

/// From a deviation to the reach of a band that holds 90%.
inline constexpr double reachInDeviations = 1.645;

/// How much lower `other` ends. What both share of their doubt cancels.
Estimate gainOver(const Outlook& base, const Outlook& other);

/// With no plan and no measured series, so that nothing takes it for a run that was trained.
std::shared_ptr<RunResult> resultOf(const Outlook& outlook);
/// Of such a result.
Estimate lastEstimateOf(const RunResult& forecast);
/// Such as `val loss ≈ 3.012 ± 0.018`.
std::string forecastText(const RunResult& forecast);

} // namespace lrlab
