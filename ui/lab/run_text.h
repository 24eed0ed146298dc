#pragma once

#include "ui/lab/lab.h"

#include <QColor>

// How a run is named, summed up and coloured, the same in the list, the plots and the status bar.
namespace lrlab::ui {

/// Such as `One-cycle, peak 6e-3`, of the group with the highest rate.
QString scheduleTitle(const Plan& plan);
/// Such as `AdamW · MLP 64, 32 · 937 steps`.
QString setupText(const Plan& plan);
/// How it ended or how far it is.
QString resultText(const Run& run);
/// Which of its groups are starved, overdriven, dead or frozen.
QString healthText(const RunEntry& entry);
bool wentWrong(const Run& run);

/// The run of the design on screen has the design's colour, and every other has one of its own.
QColor runColor(const Lab& lab, std::size_t index);

} // namespace lrlab::ui
