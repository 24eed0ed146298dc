#pragma once

#include "core/project/plan.h"

#include <map>

// The designs that Tune tries, each told by how it differs from the user's.
namespace lrlab {

struct TuneDesign {
    /// One of `usualShapes`; empty for the user's own.
    std::string shape;
    /// A rival's name; empty for the user's own.
    std::string optimizer;
    /// For a run of the design's own length.
    double peak = 0;
    /// By the names of `tuneSettings`.
    std::map<std::string, double> settings;

    auto operator<=>(const TuneDesign&) const = default;

    TuneDesign at(double otherPeak) const { return {shape, optimizer, otherPeak, settings}; }
};

/// Kinds of curve, the simplest first.
const Strings& usualShapes();

/// Throws an InputError.
Project tunedProject(const Plan& own, const TuneDesign& design);

/// Such as `Cosine, Lion, warm-up 10%`.
std::string tunedName(const Plan& own, const TuneDesign& design);

/// Lower for a design with less to explain, and lowest for the user's as it is.
std::size_t intricacyOf(const Plan& own, const TuneDesign& design);

} // namespace lrlab
