#pragma once

#include "core/curves/spacing.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// A lane's horizontal axis, for values with any spacing.
class SpacedAxis {
public:
    explicit SpacedAxis(const QCPAxisRect* lane) : axis_(stepAxis(lane)) {}

    /// Shows the values with `margin`, a share of their range, at each side.
    void show(Spacing spacing, double low, double high, double margin);

    double pixelOf(double value) const { return axis_->coordToPixel(keyOf(value)); }
    double valueAt(double pixel) const;
    bool shows(double value) const {
        return spacingBounds(spacing_).holds(value) && axis_->range().contains(keyOf(value));
    }
    /// For a `GraphPool`.
    Polyline line(Numbers values, Numbers heights) const;

private:
    double keyOf(double value) const {
        return spacing_ == Spacing::NearOne ? placeOf(spacing_, value) : value;
    }

    QCPAxis* axis_;
    Spacing spacing_ = Spacing::Log;
};

} // namespace lrlab::ui
