#pragma once

#include "core/experiments/sweep_plans.h"

namespace lrlab {

/// What a range test has found so far. It needs no engine, so it is what views read and what is stored.
struct RangeTest {
    enum class Stage : std::uint8_t { Trunk, Sweeps, Trials };

    struct Trial {
        double value = 0;
        /// Of its own steps.
        Numbers losses;
        /// Empty until it has run to its end; infinite if it diverged.
        std::optional<double> loss;
    };

    PlanPtr design;
    /// Of the weights that its runs start from.
    std::string startEdition;
    SweepOptions options;
    /// Of what was swept.
    std::string label;
    Stage stage = Stage::Trunk;
    /// One for each seed that has begun, the design's own first.
    std::vector<Sweep> sweeps;
    /// One for each of the options' `overlayValues`.
    std::vector<Sweep> overlays;
    std::vector<Trial> trials;
    Step trialSteps = 0;
    /// Spent on training here; 0 for one that was stored.
    double seconds = 0;
    Suggestion suggestion;
    bool done = false;
    bool failed = false;
};

} // namespace lrlab
