#pragma once

#include "core/results/run_result.h"

namespace lrlab {

/// Something that runs measure, in training, in validation or in both. Each has a lane and a column of
/// results.
struct Quantity {
    /// As it is shown.
    std::string name;
    /// The series. A run may lack either.
    std::string trained;
    std::string validated;
    /// From a series' value to the one that is shown, and what follows that.
    double (*shown)(double) = [](double value) { return value; };
    std::string unit;
    /// Whether it is worth a lane before anyone asks.
    bool isUsual = false;
};

Quantity lossQuantity();

/// Those beside the loss that any of the results has a number for, the most telling first.
std::vector<Quantity> quantitiesOf(const std::vector<ResultPtr>& results);

/// As shown: the last validation, or with none the mean of the last twentieth. Empty unless the run finished.
std::optional<double> finalValueOf(const Quantity& quantity, const RunResult& result);

} // namespace lrlab
