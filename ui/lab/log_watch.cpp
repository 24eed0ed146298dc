#include "ui/lab/log_watch.h"

#include "core/lab/log_cards.h"
#include "core/project/locked_past.h"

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
    if (shown && !shown->log->settings.locksPast && !lockingEntry() && callsForLock(course_, *shown->log)) {
        shown->log->settings.locksPast = true;
    }
    const RunEntry* locking = lockingEntry();
    const LogCourse locked = locking ? knownCourseOf(locking->log) : LogCourse();
    std::erase_if(known_, [&](const auto& one) {
        return !(shown && one.first == shown->log) && !(locking && one.first == locking->log);
    });
    document_.setLockedSteps(locked.isOver ? 0 : locked.settled);
    emit changed();
}

void LogWatch::setLocksPast(bool locks) {
    const LogPtr chosen = entry()->log;
    for (const RunEntry& other : lab_.runs()) {
        if (other.log && (other.log == chosen || (locks && other.log->settings.locksPast == true))) {
            other.log->settings.locksPast = locks && other.log == chosen;
        }
    }
    follower_.refresh();
}

void LogWatch::changeCourse(Change change) {
    // The past is what the run was given, and not a change that it never took up.
    const bool missedChange = course_.audit && course_.audit->missedChange;
    const PlanPtr design =
        missedChange ? makePlan(beforeLastChange(document_.plan())) : document_.sharedPlan();
    const Step taken = std::min(course_.taken, design->timeline.steps);
    if (change == Change::Lower && taken == design->timeline.steps) {
        throw InputError("", "the run is at its end; extend it first");
    }
    const auto [label, edited] =
        change == Change::CoolDown ? std::pair(tr("Cool Down"), cooledDown(*design, taken))
        : change == Change::Extend ? std::pair(tr("Extend Run"), extended(*design, taken))
                                   : std::pair(tr("Lower Rate"), lowered(*design));
    const PlanPtr changed = planKeepingPast(*design, edited, taken);
    setLocksPast(true);
    document_.edit(label, changed->project);
}

std::optional<ResumePoint> LogWatch::resumePoint() const {
    const RunEntry* locking = lockingEntry();
    return locking && document_.lockedSteps() > 0
               ? std::optional(resumePointOf(*locking->log, document_.lockedSteps()))
               : std::nullopt;
}

} // namespace lrlab::ui
