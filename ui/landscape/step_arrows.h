#pragma once

#include "ui/landscape/track.h"

namespace lrlab::ui {

/// How much further one weight moves than the other for the same gradient; empty where they move alike.
std::optional<Vector2> unevenScaling(const StepAnatomy& step);

/// A step's parts as arrows laid end to end, its scaling as an ellipse and a trust region as a circle, with a
/// key in the view's lower left corner. `enlarging` magnifies a short step.
void paintStep(QPainter& painter, const PlaneView& view, const StepAnatomy& step, const QColor& color,
               bool enlarging);

} // namespace lrlab::ui
