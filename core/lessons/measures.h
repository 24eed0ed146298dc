#pragma once

#include "core/lessons/evidence.h"

namespace lrlab {

/// A number that a claim can read off a design.
struct Measure {
    enum class Needs : std::uint8_t { Nothing, Surface, Data };

    const char* name;
    Needs needs;
    /// How many numbers follow its name.
    std::size_t fewest;
    std::size_t most;
    /// NaN where the design has none.
    double (*read)(Evidence&, const Numbers& arguments);
    /// Its numbers are steps of the run.
    bool takesSteps = true;
};

const std::vector<Measure>& measures();

} // namespace lrlab
