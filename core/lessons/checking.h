#pragma once

#include "core/lessons/evidence.h"
#include "core/lessons/lesson.h"

namespace lrlab {

/// A claim of a design with data or noise is tried under this many seeds, from the design's own.
inline constexpr Step claimSeeds = 5;

struct Verdict {
    std::size_t page = 0;
    Claim claim;
    bool holds = false;
    /// Each term of its formula, with its value under each seed.
    std::vector<std::pair<std::string, Numbers>> terms;
};

/// Runs what each claim speaks of, and hands over the verdicts as they come.
void checkLesson(const Lesson& lesson, const Conductor& engine,
                 const std::function<void(const Verdict&)>& report);

} // namespace lrlab
