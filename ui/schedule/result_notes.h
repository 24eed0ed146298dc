#pragma once

#include "ui/lab/replay.h"
#include "ui/plotting/plot_parts.h"
#include "ui/schedule/time_scale.h"

namespace lrlab::ui {

/// Where runs fork and diverge, what the marks mean, and why the lane is empty.
void paintLossNotes(QPainter& painter, const QCPAxisRect* lane, const Lab& lab, const Replay& replay,
                    const TimeScale& scale);

} // namespace lrlab::ui
