#include "core/lab/log_course.h"

#include "core/project/edits.h"
#include "core/project/locked_past.h"

#include <algorithm>

namespace lrlab {

LogCourse courseOf(const Plan& design, const LoggedRun& log) {
    // Enough to show any fault, and few enough for a frame.
    constexpr Step mostSamples = 2000;
    const RunResult& result = *log.result();
    const Step length = design.timeline.steps;
    LogCourse course{.taken = result.steps()};
    try {
        course.audit = audit(design, log, mostSamples);
        course.reason = course.audit->reason;
    } catch (const InputError& error) {
        course.reason = error.what();
    }
    const Audit::Course follows = course.audit ? course.audit->course : Audit::Course::Design;
    const bool agrees = follows == Audit::Course::Design;
    const bool missedChange = follows == Audit::Course::Earlier;
    const bool hasSteps = !log.roles().countsEpochs || log.placing().stride > 1;
    // Past its end a design holds its last rate, which a run with a known rate may well do too.
    course.isOnCourse = course.taken > 0 && hasSteps &&
                        (missedChange || (agrees && (course.audit || course.taken <= length + 1)));
    const std::vector<EarlierPart>& past = design.rate(fastestGroup(design)).spec.past();
    const Step designed = missedChange && !past.empty() ? past.back().steps : length;
    course.length = log.length() > 0
                        ? log.length()
                        : (course.isOnCourse && course.audit && designed >= course.taken ? designed : 0);
    const Step followed = agrees ? course.taken : std::max(course.audit->followed, lastChangeOf(design));
    course.settled = hasSteps ? std::min({followed, course.taken, length}) : 0;
    const Series& rates = result.series(metric::loggedRate);
    const Step spacing =
        rates.size() > 1 && !log.isInProgress() ? rates.end() - 1 - rates.stepAt(rates.size() - 2) : 0;
    course.isOver = course.settled + spacing >= length;
    // A scheduler that is stepped at the wrong pace would spoil any other design too.
    course.isOpenToChange = course.isOnCourse || (hasSteps && log.isInProgress() && rates.size() > 1 &&
                                                  course.audit && course.audit->fault != RateFault::Pace);
    const PlannedCurve& rate = design.rate(fastestGroup(design));
    course.isSpent = course.isOnCourse && course.isOver && rate.curve.at(length) < 0.02 * rate.peak();
    return course;
}

bool callsForLock(const LogCourse& course, const LoggedRun& log) {
    constexpr Step fewestRates = 3;
    return course.audit && course.isOnCourse && !course.isOver && log.isInProgress() && !log.isPartial() &&
           log.result()->series(metric::loggedRate).size() >= fewestRates;
}

ResumePoint resumePointOf(const LoggedRun& log, Step step) {
    const std::map<Step, std::string>& checkpoints = log.content().facts().checkpoints;
    const auto after = checkpoints.upper_bound(step);
    return {step, after == checkpoints.begin() ? "" : std::prev(after)->second};
}

} // namespace lrlab
