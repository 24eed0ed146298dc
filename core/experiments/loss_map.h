#pragma once

#include "core/analysis/trace.h"
#include "core/client/run_queue.h"
#include "core/project/variables.h"

namespace lrlab {

struct MapAxis {
    Variable variable;
    Spacing spacing = Spacing::Linear;
    Numbers values;

    /// Rounds the values of a whole variable, and drops repeats.
    void tidy();
    /// Where a value lies, counted in cells from the middle of the first. The values must rise, and be two or
    /// more.
    double placeOf(double value) const;
};

enum class CellState : std::uint8_t { Waiting, Running, Finished, Collapsed, Diverged, Invalid };

inline constexpr std::array cellStateNames{"waiting",   "running",  "finished",
                                           "collapsed", "diverged", "invalid"};

struct MapCell {
    CellState state = CellState::Waiting;
    Step steps = 0;
    /// Of the last step, and after it. NaN where there is none.
    double loss = std::numeric_limits<double>::quiet_NaN();
    double validationLoss = loss;
    /// Of the design's `ema`.
    double averagedLoss = loss;
    double accuracy = loss;
    double seconds = 0;
    /// Why these values make no valid project.
    std::string problem;
    /// The training loss, in a few dozen means.
    Polyline curve;

    bool settled() const { return state > CellState::Running; }
    /// As `RunResult::score`; NaN for none.
    double score() const;
};

/// A run of the design for each combination of the axes' values, in an order that covers the grid coarsely
/// first. After a stop, `start` goes on with the cells that are left.
class LossMap final : public QueuedExperiment {
public:
    static constexpr std::size_t mostCells = 100'000;

    /// Throws an InputError when the axes are wrong or there is nothing to train.
    /// A stored map gives the `startEdition` that it had.
    LossMap(PlanPtr design, std::vector<MapAxis> axes, SendRequest send,
            std::optional<std::string> startEdition = {});

    void start() override;

    const PlanPtr& design() const { return design_; }
    bool hasEma() const { return design_->project.settings.find("ema") != nullptr; }
    /// Of the weights that its runs start from.
    const std::string& startEdition() const { return startEdition_; }
    const std::vector<MapAxis>& axes() const { return axes_; }
    /// The last axis changes fastest.
    const std::vector<MapCell>& cells() const { return cells_; }
    /// The cell's place along each axis.
    std::vector<std::size_t> placesOf(std::size_t cell) const;
    Numbers valuesOf(std::size_t cell) const;
    std::size_t settledCount() const { return settled_; }
    bool allSettled() const { return settled_ == cells_.size(); }
    /// By lowest score, or by highest accuracy.
    std::optional<std::size_t> best(bool byAccuracy = false) const;

    /// The axis of a rate, when the other is momentum and each group's optimizer adds its gradients up, so
    /// that rate/(1 − momentum) is the size of a step.
    std::optional<std::size_t> rateAgainstMomentum() const;

    /// `design`, which need not be the sweep's own, with the cell's values. Throws an InputError.
    Project withCell(const Plan& design, std::size_t cell) const;
    /// Takes a result that is known already, before `start`.
    void settle(std::size_t cell, MapCell result);

private:
    RunPtr makeRun(std::size_t cell);
    void follow(std::size_t cell, const Run& run);

    PlanPtr design_;
    std::vector<MapAxis> axes_;
    SendRequest send_;
    std::string startEdition_;
    std::vector<MapCell> cells_;
    std::size_t settled_ = 0;
};

} // namespace lrlab
