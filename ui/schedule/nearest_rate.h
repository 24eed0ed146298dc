#pragma once

#include "core/analysis/deviation.h"
#include "core/analysis/trace.h"
#include "ui/plotting/plot_parts.h"

// The nearest rate that a trainer can give, drawn over a design.
namespace lrlab::ui {

/// `2.1e-6, or 7% of the peak, at step 120`
QString largestErrorText(const Approximation& approximation);

/// Dashed, and stretched to a design of `steps`.
void drawNearestRate(GraphPool& graphs, const QCPAxisRect* lane, const Approximation& approximation,
                     Step steps, StepRange visible = {});

/// Marks where it is furthest from the design.
void paintLargestError(QPainter& painter, const QCPAxisRect* lane, const Approximation& approximation,
                       Step steps);

} // namespace lrlab::ui
