#include "core/base/cell_number.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace lrlab {
namespace {

constexpr std::string_view noBreakSpace = "\u00a0";

std::optional<double> plainNumber(std::string_view text) {
    double value = 0;
    const auto read = std::from_chars(text.begin(), text.end(), value);
    return read.ec == std::errc() && read.ptr == text.end() ? std::optional(value) : std::nullopt;
}

/// Whether `whole` is one to three digits, the first not 0, and then threes that each follow `separator`.
bool isInThousands(std::string_view whole, char separator) {
    whole.remove_prefix(whole.starts_with('-') ? 1 : 0);
    for (std::size_t i = 0; i < whole.size(); ++i) {
        const bool isDigit = whole[i] >= '0' && whole[i] <= '9';
        if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : !isDigit) {
            return false;
        }
    }
    return whole.size() > 4 && whole.size() % 4 != 0 && !whole.starts_with('0');
}

std::optional<double> numberWithMark(std::string_view text, char mark) {
    const char otherMark = mark == '.' ? ',' : '.';
    std::string plain(text);
    for (const char separator : {otherMark, ' ', '\''}) {
        if (text.find(separator) == std::string_view::npos) {
            continue;
        }
        if (!isInThousands(text.substr(0, text.find(mark)), separator) ||
            text.find(separator, text.find(mark)) != std::string_view::npos) {
            return std::nullopt;
        }
        std::erase(plain, separator);
    }
    std::ranges::replace(plain, mark, '.');
    return plainNumber(plain);
}

} // namespace

CellNumber cellNumber(std::string_view cell) {
    cell = unpadded(cell);
    cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
    if (const std::optional<double> plain = plainNumber(cell); plain && !isInThousands(cell, '.')) {
        return {plain, cell.find('.') == std::string_view::npos ? plain : std::nullopt};
    }
    std::string text(cell);
    using Spelling = std::pair<std::string_view, std::string_view>;
    for (const auto& [fancy, plain] :
         {Spelling{"−", "-"}, Spelling{"’", "'"}, Spelling{noBreakSpace, " "}, Spelling{"\u202f", " "}}) {
        text = replaceAll(std::move(text), fancy, plain);
    }
    return {numberWithMark(text, '.'), numberWithMark(text, ',')};
}

std::string_view unpadded(std::string_view cell) {
    for (cell = trim(cell); cell.starts_with(noBreakSpace);) {
        cell = trim(cell.substr(noBreakSpace.size()));
    }
    while (cell.ends_with(noBreakSpace)) {
        cell = trim(cell.substr(0, cell.size() - noBreakSpace.size()));
    }
    return cell;
}

bool isGap(std::string_view cell) {
    constexpr auto spellings = std::to_array<std::string_view>(
        {"",    "-",    "--",  "–",       "—",       "?",     ".",     "NA",     "na",    "N/A",  "n/a",
         "N/a", "n.a.", "NaN", "nan",     "NAN",     "null",  "Null",  "NULL",   "None",  "<NA>", "NaT",
         "\\N", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"});
    return std::ranges::find(spellings, unpadded(cell)) != spellings.end();
}

} // namespace lrlab
