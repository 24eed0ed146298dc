#pragma once

#include "core/experiments/range_test.h"
#include "ui/plotting/spaced_axis.h"

namespace lrlab::ui {

/// A range test's trials, side by side: their curves as they run, and how each ended against its value.
class TrialLanes {
public:
    explicit TrialLanes(Plot& plot);

    /// They take no room while `test` is null or is to run no trials.
    void refresh(const RangeTest* test);

private:
    struct Mark {
        double value = 0;
        /// Empty while it runs.
        std::optional<double> loss;
        double share = 0;
        QColor color;
    };

    /// The best trial of a length that has been left behind.
    struct ShorterBest {
        Step steps = 0;
        double value = 0;
        double loss = 0;
    };

    void setShown(bool shown);
    void drawCurves(const RangeTest& test);
    void fitResults(const RangeTest& test);
    void paintResults(QPainter& painter) const;

    Plot& plot_;
    QCPAxisRect* curves_;
    QCPAxisRect* results_;
    QCPLayoutGrid* row_;
    SpacedAxis axis_;
    GraphPool graphs_;
    /// By value.
    std::vector<Mark> marks_;
    std::vector<ShorterBest> shorter_;
    QString hint_;
};

} // namespace lrlab::ui
