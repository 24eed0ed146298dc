#pragma once

#include "ui/schedule/lane_handles.h"

class QMenu;

namespace lrlab::ui {

/// What a right click at `position` offers for the lane's curve.
void addCurveMenu(QMenu& menu, Plot& plot, LaneHandles& lane, QPointF position);

} // namespace lrlab::ui
