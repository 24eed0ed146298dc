#pragma once

#include "core/curves/curve.h"

namespace lrlab {

/// Logged rates beside a design's curve, with the question whether a theory of how they came about holds.
class RateMatch {
public:
    struct Sample {
        Step step = 0;
        double rate = 0;
    };

    /// The design's step for one of the run's.
    using Theory = std::function<Step(Step)>;

    /// `samples` are finite, in order, and at least one. Their steps may all be off by any one of `offsets`.
    RateMatch(std::vector<Sample> samples, Curve design, std::vector<Step> offsets);

    const std::vector<Sample>& samples() const { return samples_; }
    const Curve& design() const { return design_; }
    const std::vector<Step>& offsets() const { return offsets_; }

    /// Whether the rate is `scale` times the design's at that step, to the log's digits. Just past the
    /// design's end, any rate from its last to 0 is.
    bool isAt(double rate, Step step, double scale = 1) const;
    /// The first sample from `from` on that the theory misses, under the offset that gets furthest. Where the
    /// theory goes far past the design's end, schedulers differ, so `passesEnd` excuses those.
    std::size_t firstMiss(const Theory& theory, std::size_t from = 0, bool passesEnd = false,
                          double scale = 1) const;
    bool holds(const Theory& theory, bool passesEnd = false, double scale = 1) const {
        return firstMiss(theory, 0, passesEnd, scale) == samples_.size();
    }
    /// The steps nearest to where the design passes through that rate.
    std::vector<Step> stepsWith(double rate) const;
    /// A few from `from` on whose rate differs from their neighbours', and so tells where the design was.
    std::vector<Sample> telling(std::size_t from = 0) const;

private:
    double toleranceOf(double rate) const;

    std::vector<Sample> samples_;
    Curve design_;
    std::vector<Step> offsets_;
    double relative_ = 0;
    double absolute_ = 0;
};

} // namespace lrlab
