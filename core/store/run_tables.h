#pragma once

#include "core/results/run_result.h"

#include <iosfwd>

// Several runs in one CSV table.
namespace lrlab {

struct NamedRun {
    int number = 0;
    std::string name;
    const RunResult* result = nullptr;
};

/// A row for each step of each run, with its seed, epoch and time, its losses, and the values as applied.
void writeRuns(std::ostream& out, const std::vector<NamedRun>& runs);

/// A row for each run, with how it ended.
void writeResults(std::ostream& out, const std::vector<NamedRun>& runs);

} // namespace lrlab
