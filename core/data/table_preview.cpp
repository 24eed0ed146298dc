#include "core/base/input_error.h"
#include "core/data/table_column.h"
#include "core/data/table_data.h"

namespace lrlab {

std::vector<ColumnReport> previewColumns(const Spec& data) {
    constexpr std::size_t mostRows = 200;
    struct Enough {};
    const TableFile file(data, unwatched);
    std::vector<ColumnTally> tallies;
    tallies.reserve(file.names().size());
    for (std::size_t i = 0; i < file.names().size(); ++i) {
        tallies.push_back({.column = i, .mostValues = mostRows, .ignored = true});
    }
    std::size_t rows = 0;
    try {
        file.table().forEachRow([&](const CsvRow& row) {
            for (ColumnTally& tally : tallies) {
                tally.add(file, row);
            }
            if (++rows == mostRows) {
                throw Enough();
            }
        });
    } catch (const Enough&) { // NOLINT(bugprone-empty-catch): the rest is not wanted.
    } catch (const InputError&) {
        // The rows before the fault are still worth showing.
        if (rows == 0) {
            throw;
        }
    }
    const std::vector<bool> ignored = file.namedIn("ignore");
    const std::vector<bool> categories = file.namedIn("categories");
    const std::vector<bool> numbers = file.namedIn("numbers");
    std::vector<ColumnReport> columns;
    for (const ColumnTally& tally : tallies) {
        const std::size_t i = tally.column;
        columns.push_back(
            tally.report(file.names()[i], numbers[i] || (!categories[i] && tally.seemsToBeNumbers())));
        columns.back().role = i == file.target() ? "target" : (ignored[i] ? "ignored" : "input");
    }
    return columns;
}

} // namespace lrlab
