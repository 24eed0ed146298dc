#include "core/data/table_notices.h"

#include "core/data/own_data.h"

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

/// Two values that differ only in their capitals, spaces or a last full stop; empty when there are none.
std::string nearTwins(const Categories& values) {
    std::unordered_map<std::string, std::string_view> seen;
    for (const ClassReport& one : values.found()) {
        std::string plain =
            foldedName(one.name.ends_with('.') ? one.name.substr(0, one.name.size() - 1) : one.name);
        std::erase(plain, ' ');
        if (const auto [twin, isNew] = seen.emplace(std::move(plain), one.name); !isNew) {
            return cat(quote(twin->second), " and ", quote(one.name));
        }
    }
    return {};
}

void addTargetNotices(const Spec& data, const ColumnReport& target, Inspection& inspection) {
    Strings lone;
    for (const ClassReport& one : inspection.classes) {
        if (one.rows == 1) {
            lone.push_back(quote(one.name));
        }
    }
    addList(inspection.notices, lone, "classes with a single row, which may be mistyped or cut short: ");
    if (inspection.info.targets == Targets::Numbers && data.flag("scale_target")) {
        inspection.notices.push_back(
            cat(quote(target.name), " is standardised, so a loss of 1 is no better than its mean"));
    } else if (wantsScaling(inspection)) {
        inspection.notices.push_back(cat(quote(target.name), " has a mean of ", brief(target.mean),
                                         " and a deviation of ", brief(target.deviation),
                                         ", far from 0 and 1, which shifts the rates that suit it; set "
                                         "scale_target to standardise it"));
    }
}

} // namespace

std::string listed(Strings items) {
    constexpr std::size_t mostListed = 6;
    if (items.size() > mostListed) {
        items[mostListed - 1] =
            cat(grouped(static_cast<std::int64_t>(items.size() - mostListed + 1)), " more");
        items.resize(mostListed);
    }
    const std::string last = std::move(items.back());
    items.pop_back();
    return items.empty() ? last : cat(join(items, ", "), " and ", last);
}

Strings layoutNotices(const Spec& data, const TableFile& file, const TableFile::Skipped& skipped,
                      const CsvRow& last) {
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
    if (skipped.rows > 0) {
        notices.push_back(cat("left out ", counted(skipped.rows, "row"), " with no target, first at line ",
                              skipped.firstLine));
    }
    const std::string start = foldedName(trim(last.cells.front()));
    if (start.starts_with("total") || start == "grand total" || start == "sum" || start == "average" ||
        start == "mean") {
        notices.push_back(cat("line ", last.line, " starts with ", quote(last.cells.front()),
                              " and is read like any other row; if it sums up the others, delete it"));
    }
    return notices;
}

void addValueNotices(const Spec& data, const std::vector<ColumnTally>& tallies, Inspection& inspection) {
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
            addTargetNotices(data, column, inspection);
        } else if (column.categories > manyCategories) {
            wide.push_back(cat(quote(column.name), " (", grouped(column.categories), ")"));
        }
        if (column.missing > 0) {
            (column.type == "number" ? filled : apart)
                .push_back(cat(quote(column.name), " (", counted(column.missing, "cell"), ")"));
        }
        if (const std::string pair = column.type == "category" ? nearTwins(tally.values) : "";
            !pair.empty()) {
            twins.push_back(cat(pair, " in ", quote(column.name)));
        }
    }
    const DataInfo& info = inspection.info;
    const double bytes = static_cast<double>(info.trainingRows + info.validationRows) *
                         static_cast<double>(info.input.front()) * sizeof(float);
    Strings& notices = inspection.notices;
    addList(notices, filled, "missing numbers are filled with the training rows' mean in ");
    addList(notices, apart, "a missing value is a category of its own in ");
    addList(notices, wide, "each category is an input, and there are many in ",
            cat(", so the rows take ", byteSize(bytes),
                "; leave out dates and names, which a model learns by heart"));
    addList(notices, twins, "values that are nearly the same are kept apart: ");
}

} // namespace lrlab
