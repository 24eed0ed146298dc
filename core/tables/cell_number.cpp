#include "core/tables/cell_number.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace lrlab {
namespace {

constexpr std::string_view noBreakSpace = "\u00a0";

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

std::optional<double> plainNumber(std::string_view text) {
    double value = 0;
    const auto read = std::from_chars(text.begin(), text.end(), value);
    return read.ec == std::errc() && read.ptr == text.end() ? std::optional(value) : std::nullopt;
}

/// Whether `whole` is one to three digits, the first not 0, and then threes that each follow `separator`.
bool isInThousands(std::string_view whole, char separator) {
    whole.remove_prefix(whole.starts_with('-') ? 1 : 0);
    for (std::size_t i = 0; i < whole.size(); ++i) {
        if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : !isDigit(whole[i])) {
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

/// Reads most cells, those such as `-12.5` and `0,125`, in one pass. Up to 15 digits are exact in a double,
/// as is the power of ten, so their quotient is rounded as `from_chars` would round it.
bool readShortDecimal(std::string_view cell, CellNumber& number) {
    static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    static constexpr std::array signs{1.0, -1.0};
    const std::size_t minus = cell.starts_with('-') ? 1 : 0;
    cell.remove_prefix(minus);
    if (cell.size() > powers.size()) {
        return false;
    }
    std::int64_t digits = 0;
    const auto readDigits = [&](std::size_t at) {
        for (; at < cell.size() && isDigit(cell[at]); ++at) {
            digits = 10 * digits + (cell[at] - '0');
        }
        return at;
    };
    const std::size_t mark = readDigits(0);
    const bool hasMark = mark + 1 < cell.size() && (cell[mark] == '.' || cell[mark] == ',');
    if (mark == 0 || (hasMark ? readDigits(mark + 1) : mark) != cell.size()) {
        return false;
    }
    const double whole = signs[minus] * static_cast<double>(digits);
    if (!hasMark) {
        number.withPoint = number.withComma = whole;
        return true;
    }
    const std::size_t decimals = cell.size() - mark - 1;
    (cell[mark] == '.' ? number.withPoint : number.withComma) = whole / powers[decimals];
    if (decimals == 3 && mark <= 3 && cell.front() != '0') {
        (cell[mark] == '.' ? number.withComma : number.withPoint) = whole;
    }
    return true;
}

CellNumber anyNumber(std::string_view cell) {
    cell = unpadded(cell);
    cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
    if (const std::optional<double> plain = plainNumber(cell); plain && !isInThousands(cell, '.')) {
        return {plain, cell.find('.') == std::string_view::npos ? plain : std::nullopt};
    }
    if (std::ranges::none_of(cell, isDigit) && !cell.starts_with("−")) {
        return {};
    }
    std::string text(cell);
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
        using Spelling = std::pair<std::string_view, std::string_view>;
        for (const auto& [fancy, plain] :
             {Spelling{"−", "-"}, Spelling{"’", "'"}, Spelling{noBreakSpace, " "}, Spelling{"\u202f", " "}}) {
            text = replaceAll(std::move(text), fancy, plain);
        }
    }
    return {numberWithMark(text, '.'), numberWithMark(text, ',')};
}

/// Takes the affix off either end of the text, if it is there.
bool takeOff(std::string_view& text, std::string_view affix) {
    if (!text.starts_with(affix) && !text.ends_with(affix)) {
        return false;
    }
    text = unpadded(text.substr(text.starts_with(affix) ? affix.size() : 0, text.size() - affix.size()));
    return true;
}

} // namespace

CellNumber cellNumber(std::string_view cell) {
    CellNumber number;
    if (!readShortDecimal(cell, number)) {
        number = anyNumber(cell);
    }
    return number;
}

CellNumber formattedNumber(std::string_view cell) {
    if (std::ranges::none_of(cell, isDigit)) {
        return {};
    }
    cell = unpadded(cell);
    const auto takeSign = [&] {
        if (cell.starts_with('(') && cell.ends_with(')')) {
            cell = unpadded(cell.substr(1, cell.size() - 2));
            return true;
        }
        return takeOff(cell, "-") || takeOff(cell, "−");
    };
    const bool signedOutside = takeSign();
    const bool isPercent = takeOff(cell, "%");
    const bool isMoney = !isPercent && (takeOff(cell, "$") || takeOff(cell, "€") || takeOff(cell, "£") ||
                                        takeOff(cell, "¥") || takeOff(cell, "₹"));
    const bool negative = signedOutside || takeSign();
    if (!negative && !isPercent && !isMoney) {
        return {};
    }
    CellNumber number = cellNumber(cat(negative ? "-" : "", cell));
    for (std::optional<double>* reading : {&number.withPoint, &number.withComma}) {
        // By way of its digits, since 0.7 / 100 is not the double nearest to 0.007.
        *reading = *reading && isPercent ? plainNumber(exactDecimal(**reading) + "e-2") : *reading;
    }
    return number;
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
