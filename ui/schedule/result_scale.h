#pragma once

#include "ui/plotting/plot_parts.h"
#include "ui/schedule/run_lines.h"

namespace lrlab::ui {

/// Gathers the lines in view, and fits the axes of loss and accuracy to them.
class ResultScale {
public:
    /// With `ignoreOutliers`, the worst twentieth of each run's values may leave the view. A loss below 0
    /// overrules `logarithmic`.
    ResultScale(bool logarithmic, bool ignoreOutliers)
        : logarithmic_(logarithmic), ignoreOutliers_(ignoreOutliers) {}

    void add(const RunLines::Lines& lines, double firstLoss);
    /// When `steady`, an axis that shows everything well enough stays as it is.
    void fit(const QCPAxisRect* loss, const QCPAxisRect* accuracy, bool steady) const;

private:
    bool logarithmic_;
    bool ignoreOutliers_;
    bool hasNegativeLoss_ = false;
    Extent linearLoss_;
    Extent logarithmicLoss_;
    Extent accuracy_;
};

} // namespace lrlab::ui
