#pragma once

#include "core/lab/course_change.h"
#include "ui/document/document.h"
#include "ui/lab/log_follower.h"

namespace lrlab::ui {

/// Holds one log against the design, and keeps the design's past locked to it.
class LogWatch : public QObject {
    Q_OBJECT
public:
    LogWatch(Document& document, Lab& lab, LogFollower& follower);

    /// The one that was picked, else the one that locks the past, else the newest that is shown; null for
    /// none.
    const RunEntry* entry() const;
    /// Of that one.
    const LogCourse& course() const { return course_; }
    void pick(int number);
    /// The design is the one that the window began with, so no run is to blame for differing from it.
    bool hasStarter() const;

    /// Only one log locks the past at a time.
    void setLocksPast(bool locks);
    /// One undo step, which locks the past too. Throws an InputError.
    void changeCourse(CourseChange change);
    /// Empty unless the past is locked.
    std::optional<ResumePoint> resumePoint() const;

signals:
    void changed();

private:
    const RunEntry* lockingEntry() const;
    void giveLockTo(const LogPtr& log);
    void follow();
    LogCourse knownCourseOf(const LogPtr& log);

    Document& document_;
    Lab& lab_;
    LogFollower& follower_;
    int picked_ = 0;
    LogCourse course_;
    /// With what each was worked out from.
    std::map<LogPtr, std::pair<std::tuple<PlanPtr, Step, LogChoices, Step, bool>, LogCourse>> known_;
};

} // namespace lrlab::ui
