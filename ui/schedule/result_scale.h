#pragma once

#include "ui/plotting/plot_parts.h"
#include "ui/schedule/run_lines.h"

namespace lrlab::ui {

/// Gathers the lines in view of a lane, and fits its axis to them.
class ResultScale {
public:
    /// What lies before the place `from` may leave the view, unless there is nothing else. A loss gives its
    /// `start`, its first value: then only its high values leave, and so does one on its way to infinity.
    void add(const RunLines::Lines& lines, double from, std::optional<double> start = {});
    /// Keeps the lowest of a run's values in view, and no more.
    void addLowest(const RunLines::Lines& lines);
    void addValue(double value) { linear_.add(value); }

    /// A value below 0 overrules `logarithmic`. When `steady`, an axis that shows everything well enough
    /// stays as it is.
    void fitLoss(const QCPAxisRect* lane, bool logarithmic, bool steady) const;
    void fit(const QCPAxisRect* lane, const AxisUnit& unit, bool steady) const;

private:
    Extent linear_;
    Extent logarithmic_;
};

} // namespace lrlab::ui
