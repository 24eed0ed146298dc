#include "core/data/table/table_tally.h"

#include "core/base/input_error.h"
#include "core/data/table/total_row.h"
#include "core/tables/spelling.h"

#include <deque>

namespace lrlab {

bool isNamedAsId(const Table& table, std::size_t column) {
    const std::string& name = table.names()[column];
    const std::string folded = foldedName(name);
    return (name.empty() && column == 0 && table.layout().hasHeader) || folded == "id" || folded == "index" ||
           folded == "unnamed: 0" || folded.ends_with("_id") || folded.ends_with(" id") ||
           name.ends_with("Id") || (name.ends_with("ID") && name[name.size() - 3] >= 'a');
}

bool isNamedAsTime(const std::string& name) {
    static const Strings alone{"time",    "t",     "ts",    "ds",  "dt",     "year",   "yr",
                               "quarter", "month", "week",  "day", "period", "season", "created",
                               "jahr",    "zeit",  "année", "año", "ano"};
    static const Strings anywhere{"date", "datetime", "timestamp", "unix", "utc", "datum", "fecha"};
    const Strings words = wordsOfName(name.substr(0, name.find_first_of("([")));
    return !words.empty() && (std::ranges::count(alone, join(words, "")) > 0 ||
                              std::ranges::count(anywhere, join(words, "")) > 0 ||
                              std::ranges::find_first_of(words, anywhere) != words.end() ||
                              (words.size() > 1 && words.back() == "at"));
}

TableTally::TableTally(const Spec& data, const TableFile& file)
    : ignored(file.namedIn("ignore")), categories(file.namedIn("categories")),
      numbers(file.namedIn("numbers")), keys(file, data.flag("merge_spellings")), file_(file),
      readsDates_(data.text("dates") != "text"), numbersInRow_(file.names().size()) {
    ignored[file.target()] = false;
    const double mostRows = static_cast<double>(file.size()) / static_cast<double>(file.names().size());
    for (std::size_t i = 0; i < file.names().size(); ++i) {
        if (categories[i] && numbers[i]) {
            throw InputError("numbers",
                             cat(quote(file.names()[i]), " is in categories too; keep it in one of them"));
        }
        const bool isTarget = i == file.target();
        const bool isWanted = categories[i] || isTarget;
        const bool isTime = !isTarget && isNamedAsTime(file.names()[i]);
        const bool mayCount = data.flag("skip_counters") && !isWanted && !numbers[i] && !ignored[i];
        columns.push_back({.column = i,
                           .mostValues = isWanted ? mostCategories : usualCategories,
                           .countsValues = isWanted || isNamedAsId(file.table(), i),
                           .ignored = ignored[i],
                           .values = Categories(data.flag("merge_spellings")),
                           .dates = isTarget ? DateTally() : DateTally(data.text("dates"), isTime),
                           .counter = CounterTally(mayCount ? mostRows : 0),
                           .trend = isTime ? std::optional(Trend()) : std::nullopt});
    }
    // Such as a total and an average.
    const std::size_t mostTotals = data.flag("skip_totals") ? 3 : 0;
    std::deque<CsvRow> last;
    file.table().forEachRow([&](const CsvRow& row) {
        if (!file.nearsEnd()) {
            add(row);
            return;
        }
        last.push_back(row);
        for (; last.size() > mostTotals; last.pop_front()) {
            add(last.front());
        }
    });
    const auto isTotal = [&](const CsvRow& row) { return rows > 1 && sumsUp(row, file, columns); };
    for (; !std::ranges::all_of(last, isTotal); last.pop_front()) {
        add(last.front());
    }
    std::ranges::for_each(last, [this](const CsvRow& row) { totals.add(row); });
    // With no other input, it is what a numeric target is a function of.
    usesCounters_ = targetIsNumeric() && std::ranges::none_of(inputs(), [this](std::size_t column) {
                        const ColumnTally& tally = columns[column];
                        return tally.lowest < tally.highest || tally.values.size() > 1;
                    });
}

bool TableTally::targetIsNumeric() const {
    const ColumnTally& target = columns[file_.target()];
    return target.seemsToBeNumbers() &&
           (!target.allWhole || target.hardlyRepeats() || target.values.size() > fewClasses);
}

void TableTally::add(const CsvRow& row) {
    if (!file_.hasTarget(row)) {
        unlabelled.add(row);
        return;
    }
    std::optional<std::uint64_t> rowHash;
    for (ColumnTally& tally : columns) {
        rowHash = !rowHash && tally.counter.isOpen() ? hashOf(row) : rowHash;
        numbersInRow_[tally.column] = tally.numberIn(file_, row);
        tally.add(file_, row, numbersInRow_[tally.column], rowHash.value_or(0));
    }
    keys.add(row, numbersInRow_);
    if (++rows == RowKeys::firstRows) {
        keys.useColumns(inputs());
    }
}

std::string TableTally::typeOf(std::size_t column) const {
    if (numbers[column] || categories[column]) {
        return numbers[column] ? "number" : "category";
    }
    if (readsDates_ && columns[column].dates.holdsTimes()) {
        return "date";
    }
    return columns[column].seemsToBeNumbers() ? "number" : "category";
}

std::string TableTally::reasonToLeaveOut(std::size_t column) {
    ColumnTally& tally = columns[column];
    const std::string type = typeOf(column);
    if (tally.numbers.count() + tally.words + (type == "number" ? 0 : tally.nones) == 0) {
        return ", with no values";
    }
    if (categories[column] || numbers[column] || type == "date") {
        return "";
    }
    if (type == "number") {
        if (tally.countsValues && tally.allWhole && (tally.hasTooManyValues() || tally.hardlyRepeats())) {
            return " as an id; to use such a column, name it in numbers";
        }
        // A trend over the years is worth learning, and the split by time keeps it honest.
        const bool isTrend = targetIsNumeric() && tally.trend && tally.trend->isInOrder();
        return !usesCounters_ && !isTrend && tally.counter.isCounter(targetIsNumeric())
                   ? ", which only numbers the rows; to use such a column, name it in numbers"
                   : "";
    }
    if (tally.hasTooManyValues()) {
        return cat(", with more than ", grouped(usualCategories),
                   " different values; to use such a column, name it in categories");
    }
    return tally.hardlyRepeats()
               ? ", with nearly as many values as rows, like an id or free text; to use such "
                 "a column, name it in categories"
               : "";
}

std::vector<std::size_t> TableTally::inputs() {
    std::vector<std::size_t> used;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (column != file_.target() && !ignored[column] && reasonToLeaveOut(column).empty()) {
            used.push_back(column);
        }
    }
    return used;
}

} // namespace lrlab
