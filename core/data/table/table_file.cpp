#include "core/data/table/table_file.h"

#include "core/base/input_error.h"
#include "core/data/own_data.h"
#include "core/tables/cell_number.h"
#include "core/tables/spelling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace lrlab {
namespace {

struct Separator {
    const char* name;
    char character;
};

constexpr std::array separators{Separator{"comma", ','}, Separator{"semicolon", ';'},
                                Separator{"tab", '\t'},  Separator{"bar", '|'},
                                Separator{"space", ' '}, Separator{"aligned", runOfBlanks}};

TableChoices choicesOf(const Spec& data) {
    TableChoices choices;
    for (const Separator& separator : separators) {
        if (data.text("separator") == separator.name) {
            choices.separator = separator.character;
        }
    }
    if (data.text("header") != "auto") {
        choices.hasHeader = data.text("header") == "yes";
    }
    if (data.text("decimal") != "auto") {
        choices.decimalMark = data.text("decimal") == "comma" ? ',' : '.';
    }
    return choices;
}

/// A repeated name gets a count, as in `age (2)`.
Strings distinctNames(const Table& table) {
    std::unordered_map<std::string, int> uses;
    for (const std::string& name : table.names()) {
        uses[name] = 0;
    }
    Strings names;
    for (std::size_t i = 0; i < table.names().size(); ++i) {
        const std::string label = table.label(i);
        std::string name = label;
        if (int& count = uses[label]; ++count > 1) {
            while (!uses.emplace(name = cat(label, " (", count, ")"), 1).second) {
                ++count;
            }
        }
        names.push_back(std::move(name));
    }
    return names;
}

} // namespace

bool isMissing(std::string_view cell, bool amongNumbers) {
    cell = unpadded(cell);
    return isGap(cell) && (amongNumbers || (cell != "None" && cell != "-"));
}

Strings separatorChoices() {
    Strings choices{"auto"};
    for (const Separator& separator : separators) {
        choices.emplace_back(separator.name);
    }
    return choices;
}

TableFile::TableFile(const Spec& data, Watch watch)
    : data_(data), watch_(std::move(watch)), table_([this] { return open(); }, choicesOf(data)),
      names_(distinctNames(table_)) {
    if (names_.size() < 2) {
        throw InputError(cat("line ", table_.layout().firstLine - (table_.layout().hasHeader ? 1 : 0)),
                         "expected a column to predict and at least one more, got one column; if there are "
                         "more, set separator");
    }
    const bool isNamed = data.find("target") && !data.text("target").empty();
    target_ = isNamed ? columnNamed(data.text("target"), "target") : guessTarget();
}

NextPiece TableFile::open() {
    const auto text = std::make_shared<TextDecoder>(openText(data_.text("path"), namedEncoding(data_)));
    std::error_code unknown;
    const auto size = static_cast<double>(size_ = std::filesystem::file_size(data_.text("path"), unknown));
    if (lead_.expired()) {
        lead_ = text;
    }
    return [this, text, size, lead = lead_.lock()] {
        share_ =
            std::max(share_, size > 0 ? std::min(1.0, static_cast<double>(lead->bytesRead()) / size) : 1);
        watch_(share_);
        std::string_view piece;
        try {
            piece = text->next();
        } catch (const EncodingError& error) {
            throw InputError("", error.problem() + "; save it as UTF-8, or set encoding");
        }
        mostRead_ = std::max(mostRead_, text->bytesRead());
        if (!text->encoding().empty()) {
            encoding_ = text->encoding();
        }
        return piece;
    };
}

std::size_t TableFile::columnNamed(const std::string& name, const std::string& field) const {
    const auto found = std::ranges::find(names_, unpadded(name));
    if (found == names_.end()) {
        constexpr std::size_t mostListed = 40;
        const std::string problem = unknownName("column", name, names_);
        throw InputError(field,
                         names_.size() > mostListed ? problem.substr(0, problem.find(", out of ")) : problem);
    }
    return static_cast<std::size_t>(found - names_.begin());
}

std::vector<bool> TableFile::namedIn(const char* field) const {
    std::vector<bool> named(names_.size());
    for (std::size_t i = 0; data_.find(field) && i < data_.texts(field).size(); ++i) {
        named[columnNamed(data_.texts(field)[i], itemPath(field, i))] = true;
    }
    return named;
}

std::size_t TableFile::guessTarget() const {
    const std::vector<bool> ignored = namedIn("ignore");
    Strings folded;
    std::size_t last = names_.size() - 1;
    for (std::size_t i = 0; i < names_.size(); ++i) {
        folded.push_back(ignored[i] ? "" : foldedName(names_[i]));
        last = ignored[i] || folded[i] == "id" ? last : i;
    }
    // Beside an x, a y is likely to be a coordinate.
    const bool hasX = std::ranges::find(folded, "x") != folded.end();
    for (const std::string_view usual : {"target", "label", "labels", "class", "outcome", "y"}) {
        const auto found = std::ranges::find(folded, usual);
        if (found != folded.end() && !(usual == "y" && hasX)) {
            return static_cast<std::size_t>(found - folded.begin());
        }
    }
    return last;
}

bool TableFile::hasTarget(const CsvRow& row) const {
    const std::string_view cell = table_.text(row, target_);
    if (!isMissing(cell, table_.isNumeric(target_))) {
        return true;
    }
    if (!data_.flag("skip_unlabelled")) {
        throw InputError(
            cat("line ", row.line),
            cat("the target ", quote(names_[target_]), " is missing",
                cell.empty() ? "" : cat(" (", quote(cell), ")"),
                "; fill it in, choose another target, or set skip_unlabelled to leave such rows out"));
    }
    return false;
}

void TableFile::readExamples(std::int64_t count, const std::function<void(const CsvRow&)>& take) const {
    table_.readRows([&](const CsvRow& row) {
        if (count > 0 && hasTarget(row)) {
            take(row);
            --count;
        }
        return count > 0;
    });
}

std::string TableFile::category(const CsvRow& row, std::size_t column) const {
    const std::string_view cell = table_.text(row, column);
    // Plain digits stay as they are, since 007 may be another code than 7.
    if (table_.isNumeric(column) && cell.find_first_of(".,") != std::string_view::npos) {
        const std::optional<double> number = table_.numberIfAny(row, column);
        if (number && std::abs(*number) < 1e15 && *number == std::floor(*number)) {
            return cat(static_cast<std::int64_t>(*number));
        }
    }
    // Neither difference can be seen in a spreadsheet.
    return cell.find_first_of("\r\xA0") == std::string_view::npos
               ? std::string(cell)
               : replaceAll(replaceAll(std::string(cell), "\r\n", "\n"), "\u00a0", " ");
}

Strings TableFile::format() const {
    const TableLayout& layout = table_.layout();
    const char* separator = std::ranges::find(separators, layout.separator, &Separator::character)->name;
    Strings words{cat(separator, layout.separator == runOfBlanks ? " columns" : "s")};
    if (table_.hasDecimalCommas()) {
        words.emplace_back("decimal commas");
    }
    words.push_back(encoding_.empty() ? "UTF-8" : (encoding_.starts_with("UTF-16") ? "UTF-16" : encoding_));
    if (!layout.hasHeader) {
        words.emplace_back("no header");
    }
    return words;
}

} // namespace lrlab
