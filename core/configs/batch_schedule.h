#pragma once

#include "core/schema/field.h"

namespace lrlab {

/// The global batch of a Megatron-LM run, which may grow with the samples that it has taken.
class BatchSchedule {
public:
    explicit BatchSchedule(Step size) : stages_{{0, 0, size}} {}
    /// `flags` are the first size, its increment, and the samples over which it gets to `full`.
    static BatchSchedule rampedUp(const Numbers& flags, Step full);
    /// From a text such as `0:768 250B:1536`, whose thresholds are in tokens.
    static BatchSchedule inSteps(const std::string& text, Step tokensPerSample);

    bool isConstant() const { return stages_.size() == 1; }
    Step fullSize() const { return stages_.back().size; }
    double samplesBefore(Step step) const;
    /// The same in `t`; empty when it would be long.
    std::string formula() const;
    /// The length of a run of that many samples.
    Step stepsFor(Step samples) const;

private:
    struct Stage {
        Step step = 0;
        double samples = 0;
        Step size = 1;
    };

    /// From the first step that has taken at least `samples`.
    void growAt(double samples, Step size);

    std::vector<Stage> stages_;
    /// Up to here a last batch that is not full is taken too.
    double roundsUpUntil_ = 0;
};

} // namespace lrlab
