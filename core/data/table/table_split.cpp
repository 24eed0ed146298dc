#include "core/data/table/table_split.h"

#include "core/data/own_data.h"
#include "core/data/table/row_split.h"

namespace lrlab {
namespace {

struct TimeColumn {
    std::string name;
    const Trend* trend = nullptr;
};

/// The first that is in order: of dates, or failing that of what is named as a time.
TimeColumn timeColumnOf(const TableTally& tally, const Inspection& found) {
    TimeColumn named;
    for (const ColumnTally& column : tally.columns) {
        const std::string& name = found.columns[column.column].name;
        if (column.dates.holdsDates() && column.dates.trend().isInOrder()) {
            return {name, &column.dates.trend()};
        }
        if (column.trend && !named.trend) {
            const Trend& trend = column.dates.holdsTimes() ? column.dates.trend() : *column.trend;
            named = trend.isInOrder() ? TimeColumn{name, &trend} : named;
        }
    }
    return named;
}

/// With so few ways for a row to be, equal rows are separate cases that happen to be alike. Keeping them
/// together would validate only on kinds of row that were never seen.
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
    return 10 * ways <= static_cast<double>(tally.rows);
}

} // namespace

std::vector<bool> splitTable(const Spec& data, TableTally& tally, Inspection& found) {
    const std::int64_t wanted = heldOutCount(data, tally.rows);
    const std::string& ofEqual = data.text("equal_rows");
    const bool together =
        wanted > 0 && (ofEqual == "together" || (ofEqual == "auto" && !rowsRepeatByNature(tally, found)));
    const EqualRows equal =
        together ? EqualRows(std::move(tally.keys).finish(tally.inputs(), tally.columns)) : EqualRows();
    const TimeColumn time = data.text("split") == "auto" ? timeColumnOf(tally, found) : TimeColumn();
    const bool inOrder = time.trend || data.text("split") == "last";
    const auto split = [&](const EqualRows& groups) {
        return inOrder ? latestSplit(tally.rows, wanted, groups, time.trend)
                       : randomSplit(tally.rows, wanted, groups);
    };
    std::vector<bool> held = split(equal);
    if (2 * std::ranges::count(held, true) < wanted) {
        held = split(EqualRows());
        found.notices.emplace_back("so few rows differ that those which validate have copies that train");
    } else if (equal.repeats() > 0) {
        found.notices.push_back(cat(counted(equal.repeats(), "row"), equal.repeats() > 1 ? " have" : " has",
                                    " the inputs of an earlier one; equal rows all train or all validate"));
    }
    found.info.validationRows = std::ranges::count(held, true);
    found.info.trainingRows = tally.rows - found.info.validationRows;
    if (time.trend && wanted > 0) {
        found.notices.push_back(cat(
            quote(time.name), time.trend->rises() ? " only rises, so the last" : " only falls, so the first",
            " rows validate, as the future would; if time does not matter, set split to random"));
    }
    return held;
}

} // namespace lrlab
