#include "core/base/input_error.h"
#include "core/data/table/table_column.h"
#include "core/data/table/table_data.h"
#include "core/tables/separator.h"
#include "core/tables/table_sample.h"

namespace lrlab {

std::vector<ColumnReport> previewColumns(const Spec& data) {
    constexpr std::size_t mostRows = 200;
    struct Enough {};
    const TableFile file(data, unwatched);
    std::vector<ColumnTally> tallies;
    tallies.reserve(file.names().size());
    for (std::size_t i = 0; i < file.names().size(); ++i) {
        tallies.push_back({.column = i,
                           .mostValues = mostRows,
                           .ignored = true,
                           .dates = DateTally(data.text("dates"), false)});
    }
    std::size_t rows = 0;
    try {
        file.table().forEachRow([&](const CsvRow& row) {
            for (ColumnTally& tally : tallies) {
                tally.add(file, row, tally.numberIn(file, row));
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
        const bool areDates =
            !numbers[i] && !categories[i] && data.text("dates") != "text" && tally.dates.holdsTimes();
        const bool areNumbers = numbers[i] || (!categories[i] && tally.seemsToBeNumbers());
        columns.push_back(
            tally.report(file.names()[i], areDates ? "date" : (areNumbers ? "number" : "category")));
        columns.back().role = i == file.target() ? "target" : (ignored[i] ? "ignored" : "input");
    }
    return columns;
}

bool holdsTable(const std::filesystem::path& path) try {
    const auto open = [&]() -> NextPiece {
        return [text = std::make_shared<TextDecoder>(openText(path))] { return text->next(); };
    };
    const sampling::Sample rows = sampling::soundRows(open, findSeparator(open, false));
    const sampling::Width usual = sampling::usualWidth(rows);
    std::size_t letters = 0;
    for (const CsvRow& row : rows) {
        letters += join(row.cells, "").size();
    }
    // Lines of prose may each have one comma, but they have no numbers and their parts are long.
    const auto numbered = static_cast<std::size_t>(std::ranges::count_if(rows, sampling::hasNumber));
    return usual.rows >= 3 && 5 * usual.rows >= 4 * rows.size() &&
           (2 * numbered > rows.size() || (usual.cells > 2 && letters < 12 * usual.cells * rows.size()));
} catch (const InputError&) {
    return false;
}

} // namespace lrlab
