#include "core/data/table/table_split.h"

#include "core/data/own_data.h"
#include "core/data/table/row_split.h"

namespace lrlab {
namespace {

struct TimeColumn {
    std::string name;
    const Trend* trend = nullptr;
    /// For one that starts again and again, the time from which rows validate.
    std::optional<double> start;
};

/// With a spreadsheet's day numbers. Null for smaller times, such as hours, which start again in one series.
const Trend* datesOrYearsOf(const ColumnTally& column) {
    if (column.dates.holdsDates()) {
        return &column.dates.trend();
    }
    return column.trend && column.lowest >= 1500 ? &*column.trend : nullptr;
}

/// The first of dates in order, or else of what is named as a time, or else of dates in several series.
TimeColumn timeColumnOf(const TableTally& tally, const Inspection& found, std::int64_t wanted) {
    TimeColumn named;
    TimeColumn ofSeries;
    for (const ColumnTally& column : tally.columns) {
        const std::string& name = found.columns[column.column].name;
        if (column.dates.holdsDates() && column.dates.trend().isInOrder()) {
            return {name, &column.dates.trend()};
        }
        if (const Trend* dates = datesOrYearsOf(column);
            dates && dates->isMostlyInOrder() && !ofSeries.start) {
            const std::optional<double> start = startOfLatest(*dates, wanted);
            ofSeries = start ? TimeColumn{name, dates, start} : ofSeries;
        }
        if (column.trend && !named.trend) {
            const Trend& trend = column.dates.holdsTimes() ? column.dates.trend() : *column.trend;
            named = trend.isInOrder() ? TimeColumn{name, &trend} : named;
        }
    }
    return named.trend ? named : ofSeries;
}

const char* orderWords(const TimeColumn& time) {
    if (time.start) {
        return " runs in order several times over, so the latest";
    }
    return time.trend->rises() ? " only rises, so the last" : " only falls, so the first";
}

bool rowsRepeatByNature(const TableTally& tally, const Inspection& found) {
    double ways = 1;
    for (const ColumnTally& column : tally.columns) {
        if (const ColumnReport& report = found.columns[column.column]; report.role == "input") {
            const auto counted = static_cast<double>(column.values.size());
            // Of plain numbers, only the first rows' values were counted.
            ways *= column.plainlyNumbers && column.allWhole && counted < 3
                        ? column.highest - column.lowest + 1
                        : (column.plainlyNumbers && counted > fewClasses ? HUGE_VAL : counted);
        }
    }
    return repeatByNature(ways, tally.rows);
}

} // namespace

std::vector<bool> splitTable(const Spec& data, TableTally& tally, Inspection& found) {
    const std::int64_t wanted = heldOutCount(data, tally.rows);
    const std::string& ofEqual = data.text("equal_rows");
    const bool together =
        wanted > 0 && (ofEqual == "together" || (ofEqual == "auto" && !rowsRepeatByNature(tally, found)));
    const EqualRows equal =
        together ? EqualRows(std::move(tally.keys).finish(tally.inputs(), tally.columns)) : EqualRows();
    const TimeColumn time = data.text("split") == "auto" ? timeColumnOf(tally, found, wanted) : TimeColumn();
    const bool inOrder = time.trend || data.text("split") == "last";
    std::vector<bool> held = splitKeepingTogether(equal, wanted, found.notices, [&](const EqualRows& groups) {
        if (time.start) {
            return splitAtTime(*time.trend, *time.start, groups);
        }
        return inOrder ? latestSplit(tally.rows, wanted, groups, time.trend)
                       : randomSplit(tally.rows, wanted, groups);
    });
    found.info.validationRows = std::ranges::count(held, true);
    found.info.trainingRows = tally.rows - found.info.validationRows;
    if (time.trend && wanted > 0) {
        found.notices.push_back(
            cat(quote(time.name), orderWords(time),
                " rows validate, as the future would; if time does not matter, set split to random"));
    }
    return held;
}

} // namespace lrlab
