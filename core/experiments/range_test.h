#pragma once

#include "core/curves/curve.h"
#include "core/experiments/sweep_plans.h"
#include "core/experiments/trial_ladder.h"

namespace lrlab {

/// What a range test has found so far. It needs no engine, so it is what views read and what is stored.
struct RangeTest {
    enum class Stage : std::uint8_t { Trunk, Sweeps, Trials };

    struct Trial {
        TrialSetup setup;
        /// Of its own steps, each a mean over `stepsEach`.
        Numbers losses;
        /// Empty until it has run to its end; infinite if it diverged.
        std::optional<double> loss;

        Step stepsEach() const { return stairCount(setup.steps, TrialLadder::firstLength); }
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
    /// Spent on training here; 0 for one that was stored.
    double seconds = 0;
    Suggestion suggestion;
    bool done = false;
    bool failed = false;
};

/// A group's rate as a multiple of the one that a test suggests.
struct GroupShare {
    std::string group;
    double share = 1;
};

/// Of each group that the swept rate reaches; none where the design has only one, or no rate was swept.
std::vector<GroupShare> groupSharesOf(const Plan& design, const std::string& variable);

/// The design with the remedy's length, peak and decay. Throws an InputError.
Project withRemedy(const Plan& design, const Remedy& remedy);

} // namespace lrlab
