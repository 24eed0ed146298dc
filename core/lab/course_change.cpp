#include "core/lab/course_change.h"

#include "core/import/log_schedule.h"
#include "core/project/locked_past.h"
#include "core/project/own_task.h"
#include "core/project/resizing.h"

namespace lrlab {

Project withLoggedRate(const Plan& design, const Project& logged) try {
    // A config's optimizer and groups stay, and so does the user's own task. A built-in one is not what was
    // logged.
    if (design.task && !subjectOf(design.project)) {
        return logged;
    }
    Project project = withSteps(design, makePlan(logged)->timeline.steps);
    project.curves[Channel::Lr] = logged.curves[Channel::Lr];
    for (Group& group : project.groups) {
        group.curves[Channel::Lr].reset();
    }
    if (const Value* epoch = logged.settings.find("steps_per_epoch")) {
        project.settings = project.settings.with("steps_per_epoch", *epoch);
    }
    return makePlan(std::move(project))->project;
} catch (const InputError&) {
    // Its other curves do not fit that length.
    return logged;
}

Project withChangedCourse(PlanPtr design, const LoggedRun& log, const LogCourse& course,
                          CourseChange change) {
    if (!course.isOnCourse) {
        ImportOptions options{.goesOn = true};
        options.stepsPerEpoch =
            log.roles().countsEpochs ? log.placing().stride : log.settings.choices.epochSteps;
        design = makePlan(withLoggedRate(*design, importLog(log, options).project));
    } else if (course.audit && course.audit->course == Audit::Course::Earlier) {
        design = makePlan(beforeLastChange(*design));
    }
    // A log that counts from 0 may have a last entry after its last update.
    if (course.taken > design->timeline.steps + 1) {
        design = planKeepingPast(*design, heldUntil(*design, course.taken), course.taken);
    }
    const Step taken = std::min(course.taken, design->timeline.steps);
    if (change == CourseChange::Lower && taken == design->timeline.steps) {
        throw InputError("", "the run is at its end; extend it first");
    }
    Project edited = change == CourseChange::CoolDown ? cooledDown(*design, taken)
                     : change == CourseChange::Extend ? extended(*design, taken)
                                                      : lowered(*design);
    return planKeepingPast(*design, std::move(edited), taken)->project;
}

} // namespace lrlab
