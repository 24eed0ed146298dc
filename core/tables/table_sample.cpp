#include "core/tables/table_sample.h"

#include "core/base/input_error.h"
#include "core/tables/cell_number.h"

#include <algorithm>
#include <map>

namespace lrlab::sampling {
namespace {

/// Fewer rows are taken of a very wide table.
constexpr std::size_t sampleBytes = std::size_t{8} << 20;
constexpr std::size_t fewestRows = 3;

void addRows(const OpenText& text, char separator, Sample& rows) {
    std::size_t bytes = 0;
    readCsvRows(text(), separator, [&](const CsvRow& row) {
        if (row.cells.size() > mostColumns) {
            throw InputError(cat("line ", row.line), cat("a table may have ", counted(mostColumns, "column"),
                                                         ", got ", grouped(std::ssize(row.cells))));
        }
        for (const std::string& cell : rows.emplace_back(row).cells) {
            bytes += sizeof(std::string) + cell.size();
        }
        return rows.size() < (bytes < sampleBytes ? sampleRows : fewestRows);
    });
}

} // namespace

bool isNumber(const std::string& cell) { return static_cast<bool>(cellNumber(cell)); }
bool isWord(const std::string& cell) { return !isGap(cell) && !isNumber(cell); }
bool hasNumber(const CsvRow& row) { return std::ranges::any_of(row.cells, isNumber); }

std::size_t filledWidth(const CsvRow& row) {
    const auto last = std::find_if(row.cells.rbegin(), row.cells.rend(),
                                   [](const std::string& cell) { return !unpadded(cell).empty(); });
    return static_cast<std::size_t>(row.cells.rend() - last);
}

Sample firstRows(const OpenText& text, char separator) {
    Sample rows;
    addRows(text, separator, rows);
    if (rows.empty()) {
        throw InputError("", "the table is empty");
    }
    return rows;
}

Sample soundRows(const OpenText& text, char separator) {
    Sample rows;
    try {
        addRows(text, separator, rows);
    } catch (const InputError&) {
        return rows;
    }
    return rows;
}

std::vector<bool> numericColumns(std::span<const CsvRow> rows) {
    // The numbers less the words; empty for a column with neither.
    std::vector<std::optional<int>> leads;
    for (const CsvRow& row : rows) {
        leads.resize(std::max(leads.size(), row.cells.size()));
        for (std::size_t i = 0, count = hasNumber(row) ? row.cells.size() : 0; i < count; ++i) {
            if (!isGap(row.cells[i])) {
                leads[i] = leads[i].value_or(0) + (isNumber(row.cells[i]) ? 1 : -1);
            }
        }
    }
    std::vector<bool> numeric(leads.size());
    std::transform(leads.begin(), leads.end(), numeric.begin(),
                   [](const std::optional<int>& lead) { return lead >= 0; });
    return numeric;
}

Width usualWidth(std::span<const CsvRow> rows, std::size_t fewest) {
    std::map<std::size_t, std::size_t> counts;
    Width usual{1, 0};
    for (const CsvRow& row : rows) {
        if (const std::size_t cells = row.cells.size(); cells >= fewest && ++counts[cells] >= usual.rows) {
            usual = {cells, counts[cells]};
        }
    }
    return usual;
}

std::string titleNotice(const Sample& rows, Sample::const_iterator top) {
    return top == rows.begin() ? ""
                               : cat("left out ", counted(top - rows.begin(), "row"), " above line ",
                                     top->line, " as a title: ", quote(trim(join(rows.front().cells, " "))));
}

} // namespace lrlab::sampling
