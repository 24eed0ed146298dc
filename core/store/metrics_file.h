#pragma once

#include "core/results/run_result.h"

#include <iosfwd>

// A run's metrics.csv.
namespace lrlab {

/// The steps before `until`, as a run that has ended and has no plan. Errors are InputErrors, which leave
/// naming the file to the caller.
RunResult parseMetrics(std::string_view bytes, Step until = never);

/// Every column, as far as a checkpoint after `steps`. Throws an InputError when a loss is missing or not
/// finite.
RunResult parseCheckpointedRows(std::string_view bytes, Step steps);

/// The same for a run that took `steps`, whose last loss may be any number.
RunResult parseEndedRows(std::string_view bytes, Step steps);

/// The rows of `earlier`, the run that this one went on from, keep their values. Columns that only it has
/// come last, and are empty in later rows.
void writeMetrics(std::ostream& out, const RunResult& result, const RunResult& earlier);

} // namespace lrlab
