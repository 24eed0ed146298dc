#pragma once

#include "core/lab/log_course.h"

// The edits that a log offers for the design.
namespace lrlab {

enum class CourseChange : std::uint8_t { CoolDown, Extend, Lower };

/// The design with the rate and the length of one that was imported from a log.
Project withLoggedRate(const Plan& design, const Project& logged);

/// Its past is what the run was really given, even where the design had something else. Throws an InputError.
Project withChangedCourse(PlanPtr design, const LoggedRun& log, const LogCourse& course, CourseChange change);

} // namespace lrlab
