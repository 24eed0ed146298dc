#pragma once

#include "core/project/plan.h"
#include "core/protocol/messages.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// The highest stable rate along a run.
struct Ceiling {
    /// NaN where there is none.
    Polyline rates;
    /// At the same steps.
    Numbers sharpness;
    /// Empty when nothing is to be drawn.
    QString note;
    /// It is of an earlier design.
    bool stale = false;
};

Ceiling ceilingOf(const Plan& plan, const std::vector<event::Sharpness>& samples);

/// Those of its values that an axis should make room for, up to `reach` times the design's peak.
Numbers ceilingInReach(const Ceiling& ceiling, double peak, double reach);
/// A second line for the cursor; empty when nothing was measured.
QString ceilingReadout(const Ceiling& ceiling, Step step);
void paintCeiling(QPainter& painter, const QCPAxisRect* lane, const Ceiling& ceiling);

} // namespace lrlab::ui
