#pragma once

#include "core/import/import.h"
#include "core/tables/table.h"

namespace lrlab::importing {

struct ValueColumn {
    std::size_t index = 0;
    Channel channel = Channel::Lr;
    /// Unless the table has a column of groups.
    std::string group = "all";
};

/// What a table of rates has where.
struct RateColumns {
    /// With none, each row is a step.
    std::optional<std::size_t> step;
    bool inEpochs = false;
    /// Beside the steps.
    std::optional<std::size_t> epoch;
    std::optional<std::size_t> group;
    std::vector<ValueColumn> values;
    /// The table is laid out as lrlab writes them.
    bool isOwn = false;
    /// Neither its name nor the user says that the column holds rates.
    bool isGuessed = false;
};

/// True when some column is named as a rate, or the table has just one column of values beside its steps.
bool holdsRates(const Table& table);

/// `chosen` names the rate's column; when it is empty and several could be, this throws an ImportQuestion.
RateColumns findRateColumns(const Table& table, const std::string& chosen, Strings& notices);

} // namespace lrlab::importing
