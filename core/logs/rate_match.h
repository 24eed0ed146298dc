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

    /// By default, that the run went as designed.
    struct Theory {
        /// The design's step for one of the run's.
        std::function<Step(Step)> stepAt = std::identity();
        double scale = 1;
        /// Past the design's end a scheduler may give 0, or go on along its cosine. Otherwise the last rate
        /// holds.
        bool overruns = false;
        /// Or it may fall in any way, as a staircase does.
        bool fallsFurther = false;
    };

    struct Miss {
        /// Of the sample; their count for none.
        std::size_t index = 0;
        Step offset = 0;
    };

    /// `samples` are finite, in order, and at least one. Their steps may all be off by any one of `offsets`.
    RateMatch(std::vector<Sample> samples, Curve design, std::vector<Step> offsets);

    const std::vector<Sample>& samples() const { return samples_; }
    const Curve& design() const { return design_; }
    const std::vector<Step>& offsets() const { return offsets_; }

    /// The first sample from `from` on that the theory misses, under the offset that gets furthest.
    Miss firstMiss(const Theory& theory, std::size_t from = 0) const;
    bool holds(const Theory& theory) const { return firstMiss(theory).index == samples_.size(); }
    /// How many updates the run must have skipped by its last sample for the theory to hold; empty when no
    /// few will do.
    std::optional<Step> skipsUnder(const Theory& theory) const;
    /// The steps nearest to where the design passes through that rate.
    std::vector<Step> stepsWith(double rate) const;
    /// A few from `from` on whose rate differs from their neighbours', and so tells where the design was.
    std::vector<Sample> telling(std::size_t from = 0) const;

private:
    double toleranceOf(double rate) const;
    /// Whether the theory gives that rate at one of the run's steps, to the log's digits.
    bool gives(const Theory& theory, Step step, double rate) const;

    std::vector<Sample> samples_;
    Curve design_;
    Step peakStep_;
    std::vector<Step> offsets_;
    double relative_ = 0;
    double absolute_ = 0;
};

/// fp16's scaler skips some updates while it finds its scale, and now and then after that.
inline Step mostSkipsBy(Step step) { return 24 + step / 500; }

} // namespace lrlab
