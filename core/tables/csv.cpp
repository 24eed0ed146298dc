#include "core/tables/csv.h"

#include "core/base/input_error.h"
#include "core/base/numbers.h"

#include <csv.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

namespace lrlab {
namespace {

bool looksLikeFormula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

constexpr std::size_t pieceBytes = 1 << 16;
/// Past this a quotation mark has surely been left open, and the rest of the file would pile up in one cell.
constexpr std::size_t longestRow = std::size_t{16} << 20;

/// Gathers libcsv's cells into one row, whose memory it uses again.
struct RowMaker {
    const std::function<bool(const CsvRow&)>& take;
    CsvRow row;
    std::size_t cells = 0;
    std::size_t rowBytes = 0;
    /// Within the row's quoted cells.
    std::size_t lineBreaks = 0;
    bool afterReturn = false;
    bool atLineStart = true;
    bool stopped = false;
    std::exception_ptr failure;

    void addCell(std::string_view cell) {
        if (cells == row.cells.size()) {
            row.cells.emplace_back();
        }
        row.cells[cells++].assign(cell);
    }

    /// Takes a whole line that has no quoting, which is several times quicker than libcsv's way.
    bool tookPlain(std::string_view line, char separator) {
        if (!atLineStart || !line.ends_with('\n')) {
            return false;
        }
        line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
        if (line.find('"') != std::string_view::npos || line.find('\r') != std::string_view::npos) {
            return false;
        }
        for (std::size_t start = 0, end = 0; end < line.size(); start = end + 1) {
            end = std::min(line.find(separator, start), line.size());
            addCell(line.substr(start, end - start));
        }
        endRow('\n');
        return true;
    }

    void endRow(int ending) {
        // The two halves of CR LF are reported apart.
        const bool secondHalf = afterReturn && ending == '\n' && cells == 0;
        afterReturn = ending == '\r';
        atLineStart = ending == '\n';
        const auto filled = std::span(row.cells).first(cells);
        if (std::ranges::any_of(filled, [](const std::string& cell) { return !trim(cell).empty(); })) {
            row.cells.resize(cells);
            stopped = !take(row);
        }
        row.line += lineBreaks + (secondHalf ? 0 : 1);
        cells = rowBytes = lineBreaks = 0;
    }
};

/// No exception may pass through the C library.
template <class Work> void calledBack(void* state, const Work& work) noexcept {
    RowMaker& maker = *static_cast<RowMaker*>(state);
    try {
        if (!maker.stopped) {
            work(maker);
        }
    } catch (...) {
        maker.failure = std::current_exception();
        maker.stopped = true;
    }
}

void addCell(void* bytes, std::size_t size, void* state) {
    calledBack(state, [&](RowMaker& maker) {
        const std::string_view cell(static_cast<const char*>(bytes), size);
        maker.lineBreaks += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
        maker.addCell(cell);
    });
}

void endRow(int ending, void* state) {
    calledBack(state, [&](RowMaker& maker) { maker.endRow(ending); });
}

/// Leaves one space between the cells of a line and none at its ends. What is quoted stays as it is.
class BlankSqueezer {
public:
    explicit BlankSqueezer(NextPiece next) : next_(std::move(next)) {}

    std::string_view operator()() {
        squeezed_.clear();
        for (std::string_view piece; squeezed_.empty() && !(piece = next_()).empty();) {
            std::ranges::for_each(piece, [this](char letter) { add(letter); });
        }
        return squeezed_;
    }

private:
    void add(char letter) {
        if (!inQuotes_ && (letter == ' ' || letter == '\t')) {
            afterBlank_ = true;
            return;
        }
        const bool endsLine = letter == '\n' || letter == '\r';
        squeezed_ += afterBlank_ && inLine_ && !endsLine ? " " : "";
        squeezed_ += letter;
        inQuotes_ = inQuotes_ != (letter == '"');
        inLine_ = !endsLine;
        afterBlank_ = false;
    }

    NextPiece next_;
    std::string squeezed_;
    bool inQuotes_ = false;
    bool inLine_ = false;
    bool afterBlank_ = false;
};

} // namespace

std::string rowText(const CsvRow& row, char separator) {
    return quote(join(row.cells, std::string(1, separator == runOfBlanks ? ' ' : separator)));
}

std::string csvText(std::string_view text) {
    const bool needsQuotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    std::string cell = looksLikeFormula(text) ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return needsQuotes ? '"' + cell + '"' : cell;
}

std::string csvNumber(std::optional<double> value) {
    return value && !std::isnan(*value) ? exact(*value) : "";
}

std::string_view unguardedText(std::string_view cell) {
    return cell.starts_with('\'') && looksLikeFormula(cell.substr(1)) ? cell.substr(1) : cell;
}

NextPiece piecesOf(std::string_view text) {
    return [text]() mutable {
        const std::string_view piece = text.substr(0, pieceBytes);
        text.remove_prefix(piece.size());
        return piece;
    };
}

void readCsvRows(const NextPiece& next, char separator, const std::function<bool(const CsvRow&)>& take) {
    if (separator == runOfBlanks) {
        readCsvRows(BlankSqueezer(next), ' ', take);
        return;
    }
    csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> freeing(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    // Spaces at the ends of a name belong to it.
    csv_set_space_func(&parser, [](unsigned char) { return 0; });
    csv_set_blk_size(&parser, pieceBytes);
    RowMaker maker{take};
    const auto check = [&](bool parsed) {
        if (maker.failure) {
            std::rethrow_exception(maker.failure);
        }
        if (!maker.stopped && (!parsed || maker.rowBytes > longestRow)) {
            throw InputError(cat("line ", maker.row.line),
                             parsed ? cat("the row is longer than ", longestRow >> 20U,
                                          " MB; is a quotation mark not closed?")
                                    : "a quotation mark is out of place or not closed");
        }
    };
    for (std::string_view piece; !maker.stopped;) {
        piece = piece.empty() ? under(cat("line ", maker.row.line), next) : piece;
        if (piece.empty()) {
            check(csv_fini(&parser, addCell, endRow, &maker) == 0);
            return;
        }
        const std::string_view line = piece.substr(0, std::min(piece.find('\n'), piece.size()) + 1);
        piece.remove_prefix(line.size());
        if (!maker.tookPlain(line, separator)) {
            maker.atLineStart = false;
            maker.rowBytes += line.size();
            check(csv_parse(&parser, line.data(), line.size(), addCell, endRow, &maker) == line.size());
        }
    }
}

} // namespace lrlab
