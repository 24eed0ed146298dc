#pragma once

#include "ui/window/window_parts.h"

namespace lrlab::ui {

/// The window's side of logs: the dialogs that open them, their bar, and what the banner says of them.
class LogActions : public QObject {
    Q_OBJECT
public:
    explicit LogActions(WindowParts& parts);

    void chooseAndOpen();

signals:
    void exportWanted();

private:
    void showResults();
    void announce(int number);
    void useSchedule();
    void changeCourse(CourseChange change);

    WindowParts& parts_;
    /// The log that is being opened is the file that was just imported.
    bool followsImport_ = false;
};

} // namespace lrlab::ui
