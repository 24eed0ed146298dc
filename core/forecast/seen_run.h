#pragma once

#include "core/forecast/rate_bins.h"
#include "core/logs/logged_run.h"

namespace lrlab {

/// A run's loss, thinned to a few points and rid of spikes.
struct SeenLoss {
    struct Point {
        Step step = 0;
        double loss = 0;

        bool operator==(const Point&) const = default;
    };

    /// Without the run's first twentieth, in which the law does not hold.
    std::vector<Point> points;
    /// The deviation of a point from the curve that they follow.
    double noise = 0;

    Step size() const { return std::ssize(points); }
};

/// What a fit needs of a run. It is small, and does not change with the run.
struct SeenRun {
    /// Of its card, if it has one.
    int number = 0;
    std::string name;
    /// Null for a log.
    PlanPtr plan;
    Step steps = 0;
    double peak = 0;
    /// It is trained elsewhere, and goes on.
    bool isInProgress = false;
    /// Each point of either loss ends one.
    RateBins bins;
    SeenLoss training;
    SeenLoss validation;
    /// Why nothing can be learnt from it, after its name; else empty.
    std::string flaw;

    const SeenLoss& loss(bool validated) const { return validated ? validation : training; }
    /// The bin that ends with that step.
    std::size_t binOf(Step step) const;
    /// The first step at which it is at its peak, or nearly.
    Step warmup() const;
};

/// A result with no plan is taken to have the design's decay. It costs little at any length.
SeenRun seenRunOf(const RunResult& result, const Plan& design, std::string name);
SeenRun seenRunOf(const LoggedRun& log, const Plan& design, std::string name);

} // namespace lrlab
