#pragma once

#include "core/project/plan.h"

#include <QPolygonF>

namespace lrlab::ui {

/// What the group's curve would look like as another kind, within the unit square.
QPolygonF sketchOf(const Plan& plan, std::size_t group, Channel channel, const Kind& kind);

} // namespace lrlab::ui
