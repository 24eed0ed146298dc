#pragma once

#include "core/analysis/sweep.h"

#include <filesystem>

namespace lrlab {

struct LossCurve {
    Sweep sweep;
    /// What was left out or rearranged.
    Strings notices;
    /// The table has a column of steps or epochs too, as a training log does.
    bool hasSteps = false;
};

/// A range test that was made elsewhere: a table with a column of rates and one of losses. Every failure is
/// an InputError, which leaves naming the file to the caller.
LossCurve parseLossCurve(std::string_view bytes, const std::string& encoding = {});
LossCurve readLossCurve(const std::filesystem::path& path, const std::string& encoding = {});

} // namespace lrlab
