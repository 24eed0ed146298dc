#pragma once

#include "core/analysis/suggestion.h"
#include "core/project/variables.h"

// What a range test trains.
namespace lrlab {

struct SweepOptions {
    /// `lr`, `lr/GROUP`, `momentum`, `beta2` or `weight_decay`.
    std::string variable = "lr";
    double start = 1e-7;
    double end = 1;
    Step steps = 100;
    /// For momentum and β₂, logarithmic in their distance from 1.
    bool logarithmic = true;
    /// A rate goes on to a hundred times `end` when the loss has not turned up by then.
    bool mayWiden = true;
    /// As `hasBlownUp` takes it.
    double stopFactor = usualStopFactor;
    bool byValidation = false;
    Step seeds = 3;
    bool trials = true;
    /// A variable, and the values of it that get a sweep each beside the design's own.
    std::string overlay;
    Numbers overlayValues;
    /// The step of the design's run that sweeps and trials go on from.
    Step from = 0;
    /// For sweeps and trials together; empty for the usual one.
    std::optional<Duration> budget;

    bool operator==(const SweepOptions&) const = default;

    bool sweepsRate() const { return variable == "lr" || variable.starts_with("lr/"); }
    Spacing spacing() const;
};

/// The options with the usual ends for another variable.
SweepOptions withSweptVariable(SweepOptions options, const Variable& variable);

/// Returns the options, or throws an InputError at the one that is wrong, named as its flag is.
SweepOptions checkSweep(const SweepOptions& options);

/// The value of each step, with room to widen at the same pace.
Numbers sweptValues(const SweepOptions& options);

/// The design with the variable swept from step `options.from` on. Each group's optimizer and other channels
/// hold as they are there. The groups' rates keep their ratios, or when one group is swept the rest are
/// frozen.
PlanPtr sweepPlan(const Plan& design, const SweepOptions& options);

/// The whole design squeezed into `steps`, which begin at step `from`. After a step, groups keep
/// their optimizers and stay frozen or not, as in the sweep. It validates only at its end.
PlanPtr squeezedPlan(const Plan& design, Step steps, Step from);

} // namespace lrlab
