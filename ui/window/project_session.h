#pragma once

#include "ui/window/window_parts.h"

namespace lrlab::ui {

/// A project's life in a window: opening it, bringing back what a crash left, and asking before work is lost.
class ProjectSession : public QObject {
    Q_OBJECT
public:
    explicit ProjectSession(WindowParts& parts);

    /// As `MainWindow::begin`.
    void begin(const QString& path);
    /// As `MainWindow::resume`.
    void resume();
    /// False when it could not be brought back, which is reported.
    bool recover(const Leftover& leftover);
    /// Asks about work in progress and unsaved work. A lesson's design is not worth a question.
    bool mayClose(bool isLesson);

private:
    void followFiles();
    /// They belong to the project that was open.
    /// Logs that belong to no saved project go on to the one that a config makes.
    void holdLogs();
    void dropRuns();
    void followReplacement();
    void followOwnTask();
    /// Asks about work in progress that is worth it. False when the user would rather let it run.
    bool mayInterrupt(bool closing);
    /// Whether any that are pinned or took long have no place on disk.
    bool wouldLoseRuns();
    /// Asks, and on a yes stops the runs so that they can be continued.
    bool mayLeave(bool closing);

    WindowParts& parts_;
    std::vector<RunEntry> heldLogs_;
    /// Since the lab was last idle.
    QElapsedTimer busy_;
};

/// Such as `run.json`, for messages.
QString nameOf(const Leftover& leftover);

} // namespace lrlab::ui
