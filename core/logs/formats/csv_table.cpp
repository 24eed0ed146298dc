// A table with a column for each series, as Lightning, timm, Ultralytics and lrlab itself write.
#include "core/base/input_error.h"
#include "core/logs/line_reader.h"
#include "core/logs/log_rows.h"
#include "core/logs/text_logs.h"
#include "core/tables/cell_number.h"
#include "core/tables/table_layout.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lrlab {
namespace csv_table {

TableLayout layoutIn(std::string_view text) {
    TableLayout layout = layoutOf([text] { return piecesOf(text); }, {.ofNumbers = true});
    for (std::string& name : layout.names) {
        name = std::string(unguardedText(unpadded(name)));
    }
    return layout;
}

/// Whether it has lost the exponent or most of the digits that the cell above it has.
bool looksCutShort(std::string_view cell, std::string_view above) {
    const std::optional<double> value = cellNumber(cell).withPoint;
    const std::optional<double> before = cellNumber(above).withPoint;
    if (!value || !before) {
        return false;
    }
    const bool lostExponent =
        above.find("e-") != std::string_view::npos && std::abs(*value) > 1000 * std::abs(*before);
    return lostExponent ||
           (*value != 0 && trim(above).size() >= 12 && 2 * trim(cell).size() < trim(above).size());
}

class Reader : public LineReader {
public:
    using LineReader::LineReader;

private:
    void takeLines(std::string_view text, std::size_t firstLine, LogSink& sink) override {
        if (layout_) {
            takeRows(text, firstLine, sink);
        } else if (findLayout(start_.append(text))) {
            takeRows(std::exchange(start_, {}), 1, sink);
        }
    }

    void tryLastLine(std::string_view text, LogSink& sink) override {
        if ((!layout_ && !findLayout(cat(start_, text))) || std::ranges::count(text, '"') % 2 != 0) {
            return;
        }
        try {
            readCsvRows(piecesOf(text), layout_->separator, [&](const CsvRow& row) {
                if (looksCutShort(row.cells.back(), lastCell_)) {
                    sink.notePassing("the last row has no line end and looks cut short, so it is waited for");
                } else {
                    rows_.tryAdding(cellsOf(row), sink);
                }
                return false;
            });
        } catch (const InputError&) {
            // The rest of it is waited for.
            return;
        }
    }

    /// False until there is a row of numbers to go by.
    bool findLayout(std::string_view text) {
        try {
            layout_ = layoutIn(text);
        } catch (const InputError&) {
            if (text.size() > FileTail::pieceBytes) {
                throw;
            }
            return false;
        }
        if (!layout_->hasHeader) {
            layout_.reset();
            throw InputError("", "expected a header that names the columns, such as step,lr,loss");
        }
        // A chart that was downloaded from TensorBoard has its name in the file's.
        if (layout_->names == Strings{"Wall time", "Step", "Value"}) {
            layout_->names.back() = tail_.path().stem();
        }
        return true;
    }

    void takeRows(std::string_view text, std::size_t firstLine, LogSink& sink) {
        const auto leaveOut = [&](std::size_t line, const InputError& error) {
            noteDamage(sink, cat("line ", line), error.problem() + ", so it is left out");
        };
        // A line at a time, so that a stray quotation mark costs only its own.
        const auto forEachRow = [&](const std::function<void(const CsvRow&)>& take, bool tellsFaults) {
            forEachLine(text, [&](std::string_view line, std::size_t place) {
                try {
                    if (firstLine + place >= layout_->firstLine) {
                        readCsvRows(piecesOf(line), layout_->separator, [&](const CsvRow& row) {
                            take(row);
                            return true;
                        });
                    }
                } catch (const InputError& error) {
                    if (tellsFaults) {
                        leaveOut(firstLine + place, error);
                    }
                }
            });
        };
        if (firstLine == 1 && text.find(layout_->separator == ',' ? '"' : ',') != std::string_view::npos) {
            forEachRow([this](const CsvRow& row) { lookForDecimalCommas(row); }, false);
        }
        forEachRow([&](const CsvRow& row) { takeRow(row, sink); }, true);
    }

    void lookForDecimalCommas(const CsvRow& row) {
        for (const std::string& cell : row.cells) {
            const CellNumber number = cellNumber(cell);
            hasDecimalCommas_ |= number.withComma && !number.withPoint && cell.find(',') != std::string::npos;
        }
    }

    void takeRow(const CsvRow& row, LogSink& sink) {
        // A run that is resumed may write its header again.
        if (std::ranges::none_of(row.cells, [](const std::string& cell) { return bool(cellNumber(cell)); })) {
            if (std::ranges::any_of(row.cells, namesProgress)) {
                layout_->names.clear();
                std::ranges::transform(row.cells, std::back_inserter(layout_->names),
                                       [](const std::string& cell) { return std::string(unpadded(cell)); });
                layout_->numeric.resize(row.cells.size());
                return;
            }
        }
        rows_.add(cellsOf(row), sink);
        lastCell_ = row.cells.back();
    }

    LogRow cellsOf(const CsvRow& row) const {
        const Strings& names = layout_->names;
        if (row.cells.size() < names.size() ||
            std::ranges::any_of(row.cells | std::views::drop(names.size()), std::not_fn(isGap))) {
            throw InputError(
                "", cat("expected ", counted(std::ssize(names), "cell"), ", got ", row.cells.size()));
        }
        LogRow cells;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto [withPoint, withComma] = cellNumber(row.cells[i]);
            const auto& [usual, other] =
                hasDecimalCommas_ ? std::pair(withComma, withPoint) : std::pair(withPoint, withComma);
            if (usual || other) {
                cells.push_back({names[i], usual ? usual : other});
            } else if (isGap(row.cells[i])) {
                continue;
            } else if (layout_->numeric[i]) {
                throw InputError(
                    "", cat("expected a number for ", quote(names[i]), ", got ", quote(row.cells[i])));
            } else {
                cells.push_back({names[i], {}, std::string(unpadded(row.cells[i]))});
            }
        }
        return cells;
    }

    /// The lines so far, while they do not show the layout.
    std::string start_;
    std::optional<TableLayout> layout_;
    bool hasDecimalCommas_ = false;
    /// Of the last whole row.
    std::string lastCell_;
    LogRows rows_;
};

std::optional<Strings> namesIn(const std::string& start) try {
    if (trim(start).empty() || trim(start).starts_with('{')) {
        return std::nullopt;
    }
    const Strings names = layoutIn(start).names;
    return names.size() > 1 ? std::optional(names) : std::nullopt;
} catch (const InputError&) {
    // A run that has just begun may have only its header.
    const Strings names = split(start, ",\r\n");
    return areOfTraining(names) ? std::optional(names) : std::nullopt;
}

std::vector<FoundRun> find(FolderListing& folder) {
    return findTextLogs(folder, {{".csv", ".tsv"}, {"metrics.csv", "results.csv", "summary.csv"}, namesIn});
}

} // namespace csv_table

extern const LogFormat csvTable{"CSV", csv_table::find, sourceOfFile<csv_table::Reader>};

} // namespace lrlab
