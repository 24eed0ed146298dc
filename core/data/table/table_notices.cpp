#include "core/data/table/table_notices.h"

#include <algorithm>

namespace lrlab {
namespace {

/// With more, a column's share of the memory is worth a word.
constexpr std::int64_t manyCategories = 50;

void addList(Strings& notices, const Strings& items, std::string_view before, std::string_view after = {}) {
    if (!items.empty()) {
        notices.push_back(cat(before, listed(items), after));
    }
}

void addClassNotices(Inspection& inspection) {
    Strings lone;
    for (const ClassReport& one : inspection.classes) {
        if (one.rows == 1) {
            lone.push_back(quote(one.name));
        }
    }
    addList(inspection.notices, lone, "classes with a single row, which may be mistyped or cut short: ");
}

} // namespace

Strings layoutNotices(const Spec& data, const TableFile& file, const TableTally& tally) {
    Strings notices;
    const TableLayout& layout = file.table().layout();
    if (!layout.titleNotice.empty()) {
        notices.push_back(layout.titleNotice);
    }
    if (layout.headerIsGuessed) {
        notices.push_back(layout.hasHeader
                              ? cat("line ", layout.firstLine - 1,
                                    " is read as the columns' names; if it holds values, set header to no")
                              : cat("line ", layout.firstLine,
                                    " is read as values; if it names the columns, set header to yes"));
    }
    if (!data.find("target")) {
        notices.push_back(cat(quote(file.names()[file.target()]),
                              " is taken as the column to predict; set target to choose another"));
    }
    if (const auto& [rows, line] = tally.unlabelled; rows > 0) {
        notices.push_back(cat("left out ", counted(rows, "row"), " with no target, first at line ", line));
    }
    if (const auto& [rows, line] = tally.totals; rows > 0) {
        notices.push_back(
            rows == 1 ? cat("left out line ", line, ", which sums up the others")
                      : cat("left out the ", rows, " rows from line ", line, ", which sum up the others"));
    }
    return notices;
}

void addValueNotices(const std::vector<ColumnTally>& tallies, Inspection& inspection) {
    Strings filled;
    Strings apart;
    Strings wide;
    Strings twins;
    for (const ColumnTally& tally : tallies) {
        const ColumnReport& column = inspection.columns[tally.column];
        if (column.role == "ignored") {
            continue;
        }
        if (column.role == "target") {
            addClassNotices(inspection);
        } else if (column.type == "date") {
            inspection.notices.push_back(
                cat(quote(column.name), " is read as ", listed(column.parts),
                    tally.dates.firstStray().empty()
                        ? ""
                        : cat("; what is no date counts as missing, such as ", tally.dates.firstStray())));
        } else if (column.categories > manyCategories) {
            wide.push_back(cat(quote(column.name), " (", grouped(column.categories), ")"));
        }
        if (column.missing > 0) {
            (column.type == "category" ? apart : filled)
                .push_back(cat(quote(column.name), " (", counted(column.missing, "cell"), ")"));
        }
        if (column.type == "category" && !tally.values.firstMerge().empty()) {
            twins.push_back(cat(tally.values.firstMerge(), " in ", quote(column.name)));
        }
    }
    const DataInfo& info = inspection.info;
    const double bytes = static_cast<double>(info.trainingRows + info.validationRows) *
                         static_cast<double>(info.input.front()) * sizeof(float);
    Strings& notices = inspection.notices;
    addList(notices, filled, "missing numbers are filled with the training rows' mean in ");
    addList(notices, apart, "a missing value is a category of its own in ");
    addList(notices, wide, "each category is an input, and there are many in ",
            cat(", so the rows take ", byteSize(bytes)));
    addList(notices, twins, "spellings of one value are merged, such as ");
}

} // namespace lrlab
