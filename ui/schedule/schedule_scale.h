#pragma once

#include "ui/schedule/ceiling_line.h"
#include "ui/schedule/lane_handles.h"

namespace lrlab::ui {

/// 0 for an empty line.
double highestOf(const Polyline& line);

/// The value axis of a schedule's lane: fitted to the design, steady under a drag, or as the user zoomed it.
class ScheduleScale {
public:
    /// The curve of a run or a rival.
    struct Other {
        const Polyline* points = nullptr;
        /// The axis makes room for it up to this many times the design's height.
        double reach = 0;
    };

    struct Contents {
        /// Those of the design's groups.
        std::vector<const Polyline*> curves = {};
        std::vector<Other> others = {};
        const Ceiling& ceiling;
        bool isRace = false;
        bool isFigure = false;
        /// The mouse or the keys are changing the curve.
        bool isMoving = false;
    };

    ScheduleScale(const Document& document, const LaneHandles& handles)
        : document_(document), handles_(handles) {}

    void fit(const Contents& contents, bool logarithmic);
    /// Forgets the zoom and the last drag.
    void reset();

    bool zoomed() const { return zoom_.has_value(); }
    /// Shows `factor` times as much of the axis, about the height `y`, until `resetZoom`.
    void zoom(double factor, double y);
    /// Has no effect until the axis is zoomed.
    void pan(double pixels);
    void resetZoom() { zoom_.reset(); }

private:
    double lowestShown(const Contents& contents) const;

    const Document& document_;
    const LaneHandles& handles_;
    std::optional<QCPRange> zoom_;
    /// The last design that a drag on this lane made.
    PlanPtr dragged_;
};

} // namespace lrlab::ui
