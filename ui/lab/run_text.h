#pragma once

#include "core/analysis/group_health.h"
#include "core/lab/baseline.h"
#include "core/store/run_tables.h"
#include "ui/lab/lab.h"

#include <QColor>

// How a run is named, summed up and coloured, the same in the list, the plots and the status bar.
namespace lrlab::ui {

/// Such as `One-cycle, peak 6e-3`, of its fastest group.
QString scheduleTitle(const Plan& plan);
/// The name that it was given, or one made from its schedule.
QString runTitle(const RunEntry& entry);
/// What follows a title that is not the user's, where the visible runs differ in their optimizers.
QString methodSuffix(const Lab& lab, const RunEntry& entry);
/// For a figure or a table, whose reader has no cards: the current run is named after its schedule too, and
/// runs of one name get their numbers.
QString reportedName(const Lab& lab, const RunEntry& entry);
QString baselineName(const Lab& lab, const Baseline& baseline, bool reported);
/// Such as `AdamW · MLP 64, 32 · 937 steps`.
QString setupText(const Plan& plan);
/// The same, or with no plan its log's format and its steps.
QString setupText(const RunEntry& entry);
/// How it ended or how far it is.
QString resultText(const RunResult& result);
/// The same, or over its seeds when it has been repeated.
QString resultText(const RunEntry& entry);
/// Which of its groups are starved, overdriven, dead or frozen.
QString healthText(const RunEntry& entry, const std::vector<std::optional<GroupHealth>>& healths);
bool wentWrong(const RunResult& result);

/// Each seed of each, the oldest first.
std::vector<NamedRun> namedRuns(const std::vector<const RunEntry*>& entries);

/// Unless one was chosen, the run of the design on screen has the design's colour and every other its own.
QColor runColor(const Lab& lab, const RunEntry& entry);

} // namespace lrlab::ui
