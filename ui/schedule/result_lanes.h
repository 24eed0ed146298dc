#pragma once

#include "ui/lab/replay.h"
#include "ui/schedule/result_scale.h"
#include "ui/schedule/seed_lines.h"

namespace lrlab::ui {

/// The runs' loss, validation loss and accuracy. The leading run, which is the newest or the one that is
/// being replayed, has a layer of its own, so that its progress does not redraw the others.
class ResultLanes {
public:
    static constexpr const char* pastLayer = "results";
    static constexpr const char* leadingLayer = "leading";

    enum class Stale : std::uint8_t { Nothing, Leader, All };

    struct Look {
        bool logarithmic = true;
        /// From 0 to 1.
        double smoothing = 0.5;
        bool ignoreOutliers = false;
    };

    ResultLanes(const Lab& lab, const Replay& replay, Plot& plot);

    /// Returns what has to be drawn again.
    Stale refresh(const Look& look, StepRange visible, const TimeScale& scale);
    QCPAxisRect* lossLane() const { return loss_; }
    QCPAxisRect* accuracyLane() const { return accuracy_; }
    /// What the lane shows of the run at one of its steps, for the cursor; empty for nothing.
    QString readout(const QCPAxisRect* lane, const RunEntry& entry, Step step) const;

private:
    const RunEntry* leader() const;
    /// A fork is drawn from its step on, while an earlier run shows the part before.
    Step startOf(const ShownRun& shown) const;
    const RunLines::Lines& linesOf(const ShownRun& shown, Step until = never);
    void drawRun(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color, double width);
    void drawSeeds(GraphPool& graphs, const RunEntry& entry, double width);
    void drawPast(const RunEntry* leading);
    Numbers sourceOf(const RunEntry& entry) const;
    void drawLeader(const RunEntry& entry);
    void paintForks(QPainter& painter) const;
    void paintNotes(QPainter& painter) const;

    const Lab& lab_;
    const Replay& replay_;
    QCPAxisRect* loss_;
    QCPAxisRect* accuracy_;
    GraphPool pastGraphs_;
    GraphPool leadingGraphs_;
    double smoothing_ = 0;
    bool ignoreOutliers_ = false;
    RunLines::View view_;
    std::map<RunId, RunLines> lines_;
    /// What each layer was last drawn from.
    Numbers pastSource_;
    Numbers leadingSource_;
};

} // namespace lrlab::ui
