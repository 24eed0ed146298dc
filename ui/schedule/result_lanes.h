#pragma once

#include "ui/lab/replay.h"
#include "ui/plotting/lane_stack.h"
#include "ui/schedule/difference_lane.h"
#include "ui/schedule/forecast_lines.h"
#include "ui/schedule/step_size_lane.h"

namespace lrlab::ui {

/// The lanes of the runs: their loss, its change from a baseline, and whatever else they measure. The leading
/// run, which is the newest or the one that is being replayed, has a layer of its own, so that its progress
/// does not redraw the others.
class ResultLanes {
public:
    static constexpr const char* pastLayer = "results";
    static constexpr const char* leadingLayer = "leading";

    enum class Stale : std::uint8_t { Nothing, Leader, All };

    struct Look {
        bool logarithmic = true;
        /// From 0 to 1.
        double smoothing = 0.6;
        /// Otherwise the axes leave out the first plunge, and the steps that all runs share.
        bool whole = false;
    };

    ResultLanes(const Lab& lab, const Replay& replay, Plot& plot);

    /// Those that the runs have something for now. With `isLow`, only the loss and its change start open.
    std::vector<LaneStack::Lane> lanes(bool isLow);
    /// Returns what has to be drawn again. It follows a call of `lanes`.
    Stale refresh(const Look& look, const RunLines::View& view);

    ForecastLines& forecasts() { return forecasts_; }
    const ForecastLines& forecasts() const { return forecasts_; }
    QCPAxisRect* lossLane() const { return loss_.rect(); }
    StepSizeLane& stepSizes() { return stepSizes_; }
    const StepSizeLane& stepSizes() const { return stepSizes_; }
    QCPAxisRect* differenceLane() const { return difference_.rect(); }
    /// Null when no run has had that quantity.
    QCPAxisRect* laneOf(std::string_view quantity) const;
    /// What the lane shows of the run at one of its steps, for the cursor; empty for nothing.
    QString readout(const QCPAxisRect* lane, const RunEntry& entry, Step step) const;

private:
    const RunEntry* leader() const;
    std::vector<QuantityLane*> openLanes();
    /// A fork is drawn from its step on, while an earlier run shows the part before.
    Step startOf(const ShownRun& shown) const;
    RunLines::View viewOf(const ShownRun& shown, Step until = never) const;
    /// The first plunge, and the steps that all runs have in common.
    Step openingSteps() const;
    /// The place from which the axes make room for the run.
    double fittedFrom(const ShownRun& shown, Step opening) const;
    void fit(QuantityLane& lane, Step opening, bool steady);
    bool anyShown(bool (StepSizeLane::*has)(const RunResult&) const) const;
    void fitStepSizes();
    void fitDifferences(Step opening, bool steady);
    void draw(GraphPool& graphs, const RunEntry& entry, bool leads);
    void drawPast(const RunEntry* leading);
    Numbers sourceOf(const RunEntry& entry) const;

    const Lab& lab_;
    const Replay& replay_;
    Plot& plot_;
    QuantityLane loss_;
    DifferenceLane difference_;
    StepSizeLane stepSizes_;
    ForecastLines forecasts_;
    std::map<std::string, QuantityLane, std::less<>> others_;
    GraphPool pastGraphs_;
    GraphPool leadingGraphs_;
    Look look_;
    RunLines::View view_;
    /// By the cards' numbers.
    std::map<int, RunLines::Lines> differences_;
    /// What each layer was last drawn from.
    Numbers pastSource_;
    Numbers leadingSource_;
};

} // namespace lrlab::ui
