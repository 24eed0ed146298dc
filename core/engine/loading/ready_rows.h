#pragma once

#include "core/data/data_source.h"

namespace lrlab {

/// A value v stands for (v − mean)·scale.
struct Scaling {
    double mean = 0;
    float scale = 1;
};

/// A data set in host memory, checked against its description. Inputs that are floats are standardised, and
/// bytes are as they were read.
struct ReadyRows {
    LoadedData rows;
    /// For each place of a row's first dimension: an image's channels or a table's columns. A text has none.
    std::vector<Scaling> scalings;
};

/// It touches no device, so any thread may call it, even while a CUDA graph is captured.
ReadyRows readRows(const Spec& data, const DataInfo& info, const Watch& watch = unwatched);

} // namespace lrlab
