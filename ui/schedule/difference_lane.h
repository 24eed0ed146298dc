#pragma once

#include "core/lab/baseline.h"
#include "ui/schedule/quantity_lane.h"

namespace lrlab::ui {

/// Each run's loss less a baseline's. Runs with one seed share their batches, whose noise then cancels.
class DifferenceLane {
public:
    /// `loss` has the smoothed losses of the runs and of the baseline.
    DifferenceLane(const QuantityLane& loss, Plot& plot);

    QCPAxisRect* rect() const { return rect_; }
    const std::optional<Baseline>& baseline() const { return baseline_; }
    void setBaseline(std::optional<Baseline> baseline) { baseline_ = std::move(baseline); }

    /// As the mean over the seeds that both have. There must be a baseline.
    RunLines::Lines linesOf(const RunEntry& entry, const RunLines::View& view) const;
    void draw(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color, double width) const;
    /// The line at 0, and what it stands for.
    void paintBaseline(QPainter& painter, const QColor& color) const;
    QString readout(const RunEntry& entry, Step step, const TimeScale& scale) const;

private:
    std::optional<double> differenceAt(const std::vector<ResultPtr>& seeds, Step step, Step baselineStep,
                                       bool validated) const;

    const QuantityLane& loss_;
    QCPAxisRect* rect_;
    std::optional<Baseline> baseline_;
};

} // namespace lrlab::ui
