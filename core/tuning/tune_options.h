#pragma once

#include "core/project/plan.h"

namespace lrlab {

inline constexpr const char* shapeOption = "shape";

/// `shapeOption` and the usual ones of `tuneSettings`.
Strings usuallyVaried();

struct TuneOptions {
    /// Empty for the usual one.
    std::optional<Duration> budget;
    /// Besides the peak, which always does.
    Strings varied = usuallyVaried();
    /// Optimizers' names.
    Strings rivals;

    bool operator==(const TuneOptions&) const = default;

    bool varies(std::string_view name) const;
};

/// Those that have a rate to tune, but for the design's own.
Registry possibleRivals(const Plan& design);

/// Throws an InputError, at the option that is wrong if one is, named as its flag is.
void checkTuning(const Plan& design, const TuneOptions& options);

/// In steps: the options' own, or else about twenty seconds' worth on one core, from 60 to 240 runs.
Step tuneBudget(const Plan& design, const TuneOptions& options);

} // namespace lrlab
