#pragma once

#include "core/experiments/run.h"

#include <iosfwd>

// A run's metrics.csv.
namespace lrlab {

struct MetricsColumn {
    std::string name;
    /// A step each; NaN for an empty cell.
    Numbers values;
};

/// The first rows of an earlier run, without their `step` column.
struct InheritedRows {
    Step count = 0;
    std::vector<MetricsColumn> columns;

    const MetricsColumn* find(const std::string& name) const;
};

/// The rows of steps before `steps`. Throws an InputError, at a row, when they are not all there.
InheritedRows parseMetrics(std::string bytes, Step steps);

/// The losses, validations and samples of a run of the plan that took `steps`, whose last loss may be any
/// number. Throws as `parseMetrics` does.
RunRecord parseRecord(std::string bytes, const Plan& plan, Step steps);

/// Inherited rows keep their values. Columns that only they have come last, and are empty in later rows.
void writeMetrics(std::ostream& out, const Plan& plan, const RunRecord& record,
                  const InheritedRows& inherited);

} // namespace lrlab
