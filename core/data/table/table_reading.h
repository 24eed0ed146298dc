#pragma once

#include "core/data/table/date_reading.h"

#include <map>

namespace lrlab {

/// What a table's scan has settled and its loading needs, besides the columns' reports.
struct TableReading {
    /// For each row of data, whether it validates.
    std::vector<bool> held;
    /// By their columns' places.
    std::map<std::size_t, DateReading> dates;
};

} // namespace lrlab
