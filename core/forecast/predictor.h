#pragma once

#include "core/analysis/trace.h"
#include "core/forecast/outlook.h"
#include "core/forecast/run_checks.h"

#include <span>

namespace lrlab {

/// How well one run is described.
struct RunFit {
    const SeenRun* run = nullptr;
    /// The law at the run's points.
    Polyline line;
    /// Mean absolute errors: of that, and of a fit without this run, or without its last 30% if it is alone.
    double error = 0;
    double leftOutError = 0;
};

/// The law as some runs have it. It never changes, so threads may share it.
class Predictor {
public:
    /// Fits them. Throws an InputError that says why there is no forecast, and what would help.
    explicit Predictor(std::vector<SeenRun> runs);
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    /// It costs about a millisecond at any length.
    Outlook outlookOf(const Regime& regime) const;
    /// By the law alone, for comparing many schedules.
    double lastLossOf(const Regime& regime) const;
    /// Those of a run in progress that has gone the same way; else 0.
    Step stepsTakenOf(const Regime& regime) const;

    const std::vector<RunFit>& runFits() const { return runFits_; }
    const FitBasis& basis() const { return basis_; }
    const LawFit& fit() const { return fit_; }
    const FitUnits& units() const { return units_; }
    bool isValidated() const { return basis_.isValidated; }
    double highestPeak() const { return units_.rate; }

private:
    /// One of the runs' points, as the law sees it.
    struct Landmark {
        Step step = 0;
        LawState state;
        /// The smoothed measurement less the law.
        double offset = 0;
    };

    void describeRuns();
    /// Sets the errors, and widens the band if it would not have held them.
    void leaveOut();
    /// Those at the start, at which the bins have the same state.
    static std::span<const Landmark> passedOf(const std::vector<Landmark>& landmarks, const RateBins& bins,
                                              const std::vector<LawState>& states);
    /// Of the run that goes the same way for longest, as far as it does.
    std::span<const Landmark> sharedWay(const RateBins& bins, const std::vector<LawState>& states) const;
    /// A design that shares its past with a run goes on from where that run really is, and forgets that
    /// later.
    static double offsetAt(std::span<const Landmark> way, Step step);
    /// The law's own error that far from what was seen, as a share of the loss.
    double doubtAt(double distance) const;
    double distanceOf(const LawState& state, double peak) const;

    std::vector<SeenRun> runs_;
    FitBasis basis_;
    FitUnits units_;
    LawFit fit_;
    std::vector<RunFit> runFits_;
    /// For each run that is used.
    std::vector<std::vector<Landmark>> landmarks_;
    /// The mean error on what was left out, as a share of the loss.
    double leftOutShare_ = 0;
    double widening_ = 1;
};

using PredictorPtr = std::shared_ptr<const Predictor>;

} // namespace lrlab
