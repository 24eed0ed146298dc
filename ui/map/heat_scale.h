#pragma once

#include "core/experiments/loss_map.h"

#include <QColor>

namespace lrlab::ui {

/// Colours for a map's cells, from bright for the best to dark for the worst. Most of the range goes to the
/// cells near the best, between which the choice is made.
class HeatScale {
public:
    HeatScale(const LossMap& map, bool byAccuracy);

    /// The loss or the accuracy; NaN when the cell has none.
    double valueOf(const MapCell& cell) const;
    QString text(double value) const;
    bool empty() const { return !(worst_ >= best_); }

    /// From 0 for the best to 1 for the worst, and back.
    double shareOf(double value) const;
    double valueAt(double share) const;
    static QColor colorAt(double share);

private:
    bool byAccuracy_;
    /// As costs, of which lower is better.
    double best_ = std::numeric_limits<double>::infinity();
    double worst_ = -best_;
    /// Differences under this count as small.
    double grain_ = 1;
};

} // namespace lrlab::ui
