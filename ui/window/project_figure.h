#pragma once

#include <QStringList>

namespace lrlab::ui {

/// Saves what the Train page would show of a project: its schedule, the runs that are kept with it, and its
/// design's run, which is trained first if it has none and is quick. It writes nothing else, and never runs a
/// script. Returns what the figure lacks, in sentences, and throws when there is none.
QStringList saveProjectFigure(const QString& project, const QString& figure, const QStringList& engineCommand,
                              const QString& device);

} // namespace lrlab::ui
