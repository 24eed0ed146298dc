#pragma once

#include "core/protocol/messages.h"
#include "core/results/run_result.h"

namespace lrlab {

/// All that an engine has reported of a run: its result, what its probes found, and its files.
struct RunRecord : RunResult {
    std::vector<event::Boundary> boundaries;
    std::vector<event::Sharpness> sharpness;
    std::optional<event::LossSlice> slice;
    /// If they were asked for. All are empty unless the run ended in good order.
    std::string weights;
    /// The same file for its `ema`.
    std::string average;
    std::string checkpoint;
};

} // namespace lrlab
