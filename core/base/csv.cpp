#include "core/base/csv.h"

#include "core/base/input_error.h"

#include <csv.h>

#include <algorithm>
#include <memory>

namespace lrlab {
namespace {

bool looksLikeFormula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

struct ParsedRows {
    std::vector<CsvRow> complete;
    CsvRow open;
    bool afterReturn = false;
};

void addCell(void* bytes, std::size_t size, void* rows) {
    static_cast<ParsedRows*>(rows)->open.cells.emplace_back(
        std::string_view(static_cast<const char*>(bytes), size));
}

void endRow(int ending, void* rows) {
    auto& [complete, open, afterReturn] = *static_cast<ParsedRows*>(rows);
    // The two halves of CR LF are reported apart.
    const bool secondHalf = afterReturn && ending == '\n' && open.cells.empty();
    afterReturn = ending == '\r';
    CsvRow next{open.line + (secondHalf ? 0 : 1), {}};
    next.cells.reserve(open.cells.size());
    for (const std::string& cell : open.cells) {
        next.line += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
    }
    if (!std::ranges::all_of(open.cells, [](const std::string& cell) { return trim(cell).empty(); })) {
        complete.push_back(std::move(open));
    }
    open = std::move(next);
}

} // namespace

std::string csvText(std::string_view text) {
    const bool needsQuotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    std::string cell = looksLikeFormula(text) ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return needsQuotes ? '"' + cell + '"' : cell;
}

std::string_view unguardedText(std::string_view cell) {
    return cell.starts_with('\'') && looksLikeFormula(cell.substr(1)) ? cell.substr(1) : cell;
}

char csvSeparator(std::string_view text) {
    const std::size_t first = text.find_first_of(",;\t");
    return first == std::string_view::npos ? ',' : text[first];
}

void readCsv(std::string_view text, char separator, const std::function<bool(const Strings&)>& take) {
    readCsvRows(text, separator, [&](const CsvRow& row) { return take(row.cells); });
}

void readCsvRows(std::string_view text, char separator, const std::function<bool(const CsvRow&)>& take) {
    csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> freeing(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    // Spaces at the ends of a name belong to it.
    csv_set_space_func(&parser, [](unsigned char) { return 0; });
    ParsedRows rows;
    // In pieces, so that `take` can throw and stop outside the C library.
    constexpr std::size_t pieceBytes = 1 << 16;
    for (std::size_t done = 0; done <= text.size(); done += pieceBytes) {
        const std::string_view piece = text.substr(done, pieceBytes);
        const std::size_t read = csv_parse(&parser, piece.data(), piece.size(), addCell, endRow, &rows);
        const bool broken = read < piece.size() ||
                            (piece.size() < pieceBytes && csv_fini(&parser, addCell, endRow, &rows) != 0);
        if (!std::ranges::all_of(rows.complete, take)) {
            return;
        }
        if (broken) {
            throw InputError(cat("line ", rows.open.line), "a quotation mark is out of place or not closed");
        }
        rows.complete.clear();
    }
}

} // namespace lrlab
