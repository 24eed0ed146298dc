#pragma once

#include "core/landscape/axis_optimizer.h"
#include "core/models/surface.h"
#include "core/optimizers/methods/method.h"
#include "core/project/plan.h"
#include "core/results/sharpness.h"

// A design's way over its surface, worked out on the spot by the optimizers' own code. It is what an engine
// reports, with no engine.
namespace lrlab {

/// A run is followed this far at most, so that a drag stays quick.
inline constexpr Step longestPath = 20'000;

struct Path {
    /// Before each step, and after the last.
    std::vector<Vector2> points;
    /// At each point. That of a path that diverged ends with one that is not finite.
    Numbers loss;
    /// For each point, the project's `ema`, or else a schedule-free optimizer's average. Empty with neither.
    std::vector<Vector2> averaged;
    Numbers averagedLoss;

    Step steps() const { return std::ssize(points) - 1; }
    bool diverged() const { return !std::isfinite(loss.back()); }
};

/// One step, taken apart.
struct StepAnatomy {
    Vector2 from;
    Vector2 to;
    /// With its noise, and clipped.
    Vector2 gradient;
    /// For first-order optimizers.
    std::array<AxisUpdate, 2> axes;
    /// For a second-order one, when it took this step.
    std::optional<StepNotes<Vector2>> notes;

    Vector2 part(double AxisUpdate::* which) const { return {axes[0].*which, axes[1].*which}; }
};

/// The plan's model must be a surface. Its `weights` are not read.
Path tracePath(const Plan& plan);
/// For one step after another of those that its path takes. It starts again only to go back.
std::function<StepAnatomy(Step)> anatomiesOf(PlanPtr plan);

/// At each point of the plan's path, as a probe would measure it.
std::vector<SharpnessSample> sharpnessAlong(const Plan& plan, const Path& path);

} // namespace lrlab
