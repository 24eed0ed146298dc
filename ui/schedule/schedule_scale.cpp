#include "ui/schedule/schedule_scale.h"

#include "core/curves/curves.h"

namespace lrlab::ui {

double highestOf(const Polyline& line) { return line.values.empty() ? 0 : std::ranges::max(line.values); }

void ScheduleScale::reset() {
    zoom_.reset();
    dragged_.reset();
}

void ScheduleScale::zoom(double factor, double y) {
    QCPAxis* axis = valueAxis(handles_.lane());
    const QCPRange before = axis->range();
    axis->scaleRange(factor, axis->pixelToCoord(y));
    // Beyond these, ticks and handles run out of digits.
    const QCPRange after = axis->range();
    zoom_ = after.size() > 1e-5 * std::abs(after.upper) && after.size() < 1e6 && after.upper > 1e-30 ? after
                                                                                                     : before;
}

void ScheduleScale::pan(double pixels) {
    if (zoom_) {
        const QCPAxis* axis = valueAxis(handles_.lane());
        zoom_ = QCPRange(axis->pixelToCoord(axis->coordToPixel(zoom_->lower) - pixels),
                         axis->pixelToCoord(axis->coordToPixel(zoom_->upper) - pixels));
    }
}

/// How far down a log axis goes. A curve that ends at 0 passes through more decades than are worth seeing.
double ScheduleScale::lowestShown(const Contents& contents) const {
    double lowest = std::numeric_limits<double>::infinity();
    for (const Polyline* curve : contents.curves) {
        const double highest = highestOf(*curve);
        lowest = highest > 0 ? std::min(lowest, highest / 1000) : lowest;
    }
    for (const Handle& handle : handles_.all()) {
        lowest = handle.value > 0 ? std::min(lowest, handle.value * handles_.commands().scale()) : lowest;
    }
    const Spec& rate = document_.plan().rate(document_.selectedGroup()).spec;
    return std::isfinite(lowest) && !behaviour(rate).spansDecades ? lowest : 0;
}

void ScheduleScale::fit(const Contents& contents, bool logarithmic) {
    QCPAxis* axis = valueAxis(handles_.lane());
    if (logarithmic != (axis->scaleType() == QCPAxis::stLogarithmic)) {
        zoom_.reset();
    }
    if (zoom_) {
        setValueScale(axis, logarithmic, zoom_->lower, zoom_->upper);
        return;
    }
    const Channel channel = handles_.commands().channel();
    const std::vector<Handle> handles = handles_.all();
    Extent extent{.highest = 0};
    // Under a hand, the axis grows for the handles alone, or a warm-up from 0 would pull them from under it.
    for (const Polyline* curve : contents.curves) {
        extent.add(contents.isMoving && !handles.empty() ? Numbers() : curve->values, logarithmic);
    }
    if (logarithmic) {
        extent.lowest = std::max(extent.lowest, lowestShown(contents));
    }
    for (const Handle& handle : handles) {
        extent.add({handle.value * handles_.commands().scale()}, logarithmic);
    }
    // A frozen group's handles stay on the curve that it would follow.
    if (const std::size_t group = document_.selectedGroup(); channel == Channel::Lr) {
        extent.add({document_.plan().peakRate(group)}, logarithmic);
    }
    if (contents.isMoving) {
        dragged_ = document_.sharedPlan();
        axis->setRange(std::min(axis->range().lower, extent.lowest),
                       std::max(axis->range().upper, extent.highest));
        return;
    }
    // After a drag the view stays if it can, so that the next stroke or grab finds things where they were.
    const QCPRange view = axis->range();
    const bool sameScale = logarithmic == (axis->scaleType() == QCPAxis::stLogarithmic);
    const bool fits = view.lower < extent.lowest && extent.highest < view.upper &&
                      (logarithmic || extent.highest > view.lower + 0.3 * view.size());
    if (dragged_ == document_.sharedPlan() && sameScale && fits && !contents.isFigure) {
        setValueScale(axis, logarithmic, view.lower, view.upper);
        return;
    }
    if (channelBounds(channel).high == 1) {
        for (const Other& other : contents.others) {
            extent.add(other.points->values, false);
        }
        // In a race, any momentum is worth a try.
        extent.add(contents.isRace ? Numbers{0, 0.9} : Numbers(), false);
        const double lowest = std::min(extent.lowest, extent.highest);
        const double span = extent.highest - lowest;
        const double room =
            span > 0 ? std::max(0.3 * span, std::min(0.03, 0.6 * span)) : std::min(0.12, 10 * (1 - lowest));
        const double lower = std::max(lowest - room, -0.08);
        setValueScale(axis, false, lower,
                      extent.highest == 0 ? 1.08 : std::min(extent.highest + room, 1 + 0.06 * (1 - lower)));
        return;
    }
    if (extent.highest == 0) {
        extent = {1e-5, channel == Channel::Lr ? 1e-3 : 0.1};
    }
    // Runs widen the view only so far, or one wild run would flatten the design.
    Extent withRuns = extent;
    for (const Other& other : contents.others) {
        if (highestOf(*other.points) <= other.reach * extent.highest) {
            withRuns.add(other.points->values, logarithmic);
        }
    }
    withRuns.add(ceilingInReach(contents.ceiling, extent.highest, contents.isRace ? 13 : 3), logarithmic);
    if (logarithmic) {
        const double lowest =
            contents.isRace || contents.isFigure
                ? std::max(withRuns.lowest, std::min(extent.lowest, 1e-4 * withRuns.highest))
                : extent.lowest;
        // A lone constant has no span of its own to be dragged through.
        const double room =
            std::max(withRuns.highest == lowest ? 25.0 : 2.0, std::pow(withRuns.highest / lowest, 0.12));
        setValueScale(axis, true, lowest / room, withRuns.highest * room);
    } else {
        const double upper = std::max(1.35 * extent.highest, 1.08 * withRuns.highest);
        setValueScale(axis, false, -0.05 * upper, upper);
    }
}

} // namespace lrlab::ui
