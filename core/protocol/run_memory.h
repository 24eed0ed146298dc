#pragma once

#include "core/protocol/messages.h"

namespace lrlab {

/// In bytes. Runs on the same data share it.
struct RunMemory {
    double data = 0;
    double own = 0;
    /// What it takes besides in a stack: a second copy of its model, and as much again during an update.
    double inStack = 0;
};

/// Refuses, before anything is allocated, a task that cannot fit in `limit` bytes.
RunMemory requireMemory(const RunSetup& setup, const TaskInfo& info, double limit);

/// The most numbers that a checkpoint of the run has: its weights, their average and its optimizers' state.
double checkpointValues(const RunSetup& setup, const ModelLayout& model);

} // namespace lrlab
