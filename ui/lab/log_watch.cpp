#include "ui/lab/log_watch.h"

#include "core/lab/log_cards.h"

namespace lrlab::ui {

LogWatch::LogWatch(Document& document, Lab& lab, LogFollower& follower)
    : document_(document), lab_(lab), follower_(follower) {
    connect(&lab, &Lab::runsChanged, this, &LogWatch::follow);
    connect(&document, &Document::changed, this, [this] {
        // The length of its epoch places a log that counts epochs.
        !document_.previewing() && refreshLogs(lab_.runs()) ? follower_.refresh() : follow();
    });
}

const RunEntry* LogWatch::lockingEntry() const {
    const auto found = std::ranges::find_if(
        lab_.runs(), [](const RunEntry& one) { return one.log && one.log->settings.locksPast == true; });
    return found == lab_.runs().end() ? nullptr : &*found;
}

const RunEntry* LogWatch::entry() const {
    const auto isShownLog = [](const RunEntry& one) { return one.log && one.visible; };
    if (const RunEntry* picked = lab_.runs().entry(picked_); picked && isShownLog(*picked)) {
        return picked;
    }
    const auto newest = std::ranges::find_if(lab_.runs(), isShownLog);
    return lockingEntry() || newest == lab_.runs().end() ? lockingEntry() : &*newest;
}

void LogWatch::pick(int number) {
    if (const RunEntry* wanted = lab_.runs().entry(number); wanted && wanted->log) {
        picked_ = number;
        follow();
    }
}

bool LogWatch::hasStarter() const {
    return document_.path().isEmpty() && !document_.modified() && document_.plan().task;
}

LogCourse LogWatch::knownCourseOf(const LogPtr& log) {
    auto& [source, course] = known_[log];
    const std::tuple now(document_.sharedPlan(), log->edition(), log->settings.choices,
                         log->result()->steps(), log->isInProgress());
    if (std::exchange(source, now) != now) {
        course = courseOf(document_.plan(), *log);
    }
    return course;
}

void LogWatch::follow() {
    // The lock stays where it is under a drag.
    if (document_.previewing()) {
        return;
    }
    const RunEntry* shown = entry();
    course_ = shown ? knownCourseOf(shown->log) : LogCourse();
    // A run that is resumed into a new log takes the lock along.
    if (const RunEntry* holder = lockingEntry();
        shown && !shown->log->settings.locksPast && callsForLock(course_, *shown->log) &&
        (!holder || knownCourseOf(holder->log).settled < course_.settled)) {
        giveLockTo(shown->log);
    }
    const RunEntry* locking = lockingEntry();
    const LogCourse locked = locking ? knownCourseOf(locking->log) : LogCourse();
    std::erase_if(known_, [&](const auto& one) {
        return !(shown && one.first == shown->log) && !(locking && one.first == locking->log);
    });
    document_.setLockedSteps(locked.isOver ? 0 : locked.settled);
    emit changed();
}

void LogWatch::giveLockTo(const LogPtr& log) {
    if (const RunEntry* holder = lockingEntry()) {
        holder->log->settings.locksPast = false;
    }
    log->settings.locksPast = true;
}

void LogWatch::setLocksPast(bool locks) {
    if (const LogPtr chosen = entry()->log; locks) {
        giveLockTo(chosen);
    } else {
        chosen->settings.locksPast = false;
    }
    follower_.refresh();
}

void LogWatch::changeCourse(CourseChange change) {
    Project changed = withChangedCourse(document_.sharedPlan(), *entry()->log, course_, change);
    setLocksPast(true);
    // It has its past already, which may not be the design's.
    document_.setLockedSteps(0);
    const std::array labels{tr("Cool Down"), tr("Extend Run"), tr("Lower Rate")};
    document_.edit(labels.at(static_cast<std::size_t>(change)), std::move(changed));
    follow();
}

std::optional<ResumePoint> LogWatch::resumePoint() const {
    const RunEntry* locking = lockingEntry();
    return locking && document_.lockedSteps() > 0
               ? std::optional(resumePointOf(*locking->log, document_.lockedSteps()))
               : std::nullopt;
}

} // namespace lrlab::ui
