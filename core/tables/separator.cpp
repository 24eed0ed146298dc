#include "core/tables/separator.h"

#include "core/base/input_error.h"
#include "core/tables/cell_number.h"
#include "core/tables/table_sample.h"

#include <algorithm>

namespace lrlab {
using namespace sampling;
namespace {

/// Whether rows such as `0,001` are one number each. `whole` has them uncut, and `cut` cut at commas.
bool isOneColumn(const Sample& whole, const Sample& cut) {
    const auto first = std::ranges::find_if(whole, hasNumber);
    const auto isSplit = [](const CsvRow& row) { return row.cells.size() > 1; };
    if (whole.size() != cut.size() || first == whole.end()) {
        return false;
    }
    const auto body = std::span(cut).subspan(static_cast<std::size_t>(first - whole.begin()));
    const auto lone = static_cast<std::size_t>(std::count_if(first, whole.end(), [](const CsvRow& row) {
        return cellNumber(row.cells.front()).withComma.has_value();
    }));
    if (2 * lone <= body.size() || std::ranges::none_of(body, isSplit)) {
        return false;
    }
    if (first != whole.begin()) {
        return !isSplit(cut[cut.size() - body.size() - 1]);
    }
    const auto start = [](const CsvRow& row) { return cellNumber(row.cells.front()).withPoint; };
    const bool countsUp = std::ranges::adjacent_find(body, std::greater_equal(), start) == body.end();
    if (countsUp && lone == body.size() && std::ranges::all_of(body, isSplit)) {
        throw InputError(cat("line ", first->line),
                         cat(quote(first->cells.front()), " could be two columns, or one number with a ",
                             "decimal comma; add a first row that names the columns"));
    }
    return !countsUp;
}

struct Candidate {
    char separator = ',';
    Sample rows;
    std::size_t evenRows = 0;
    /// Rows in which it cuts a number loose.
    std::ptrdiff_t numberedRows = 0;
};

Candidate candidateOf(const OpenText& text, char separator) {
    Candidate one{separator, soundRows(text, separator)};
    one.evenRows = usualWidth(one.rows).rows;
    one.numberedRows = std::ranges::count_if(
        one.rows, [](const CsvRow& row) { return row.cells.size() > 1 && hasNumber(row); });
    return one;
}

std::ptrdiff_t numbersIn(const Sample& rows) {
    std::ptrdiff_t count = 0;
    for (const CsvRow& row : rows) {
        count += std::ranges::count_if(row.cells, isNumber);
    }
    return count;
}

/// Spaces stand inside many cells, so they separate only where the `other` candidate leaves a mess.
bool isAligned(const Candidate& blanks, const Candidate& other) {
    const std::ptrdiff_t gained = numbersIn(blanks.rows) - numbersIn(other.rows);
    if (2 * blanks.evenRows <= blanks.rows.size() || gained < 0) {
        return false;
    }
    if (2 * other.evenRows < blanks.evenRows) {
        // A column of numbers such as `1 000` is not two.
        return 2 * numbersIn(other.rows) < std::ssize(other.rows) + 1;
    }
    const std::ptrdiff_t tooFew = (numbersIn(other.rows) == 0 ? 1 : 3) * std::ssize(blanks.rows);
    return other.separator == '\t' && blanks.evenRows == blanks.rows.size() &&
           (other.evenRows < blanks.evenRows || gained > tooFew);
}

} // namespace

char findSeparator(const OpenText& text, bool mayBeOneColumn) {
    // Commas come last, since decimal ones cut the rows of other tables too.
    const std::array all{candidateOf(text, '\t'), candidateOf(text, ';'), candidateOf(text, '|'),
                         candidateOf(text, ',')};
    const Candidate& comma = all.back();
    const Candidate& evenest = *std::ranges::max_element(all, {}, &Candidate::evenRows);
    const Candidate& byNumbers = *std::find_if(all.begin(), all.end() - 1, [&](const Candidate& one) {
        return 2 * one.numberedRows > comma.numberedRows;
    });
    // Between near equals the numbers decide, and always where every row has some.
    const bool convinces =
        mayBeOneColumn || (byNumbers.numberedRows > 0 && 5 * byNumbers.evenRows >= 4 * evenest.evenRows);
    const char found = convinces || evenest.evenRows == 0 ? byNumbers.separator : evenest.separator;
    if (isAligned(candidateOf(text, runOfBlanks), evenest)) {
        return runOfBlanks;
    }
    return found == ',' && mayBeOneColumn && isOneColumn(all[1].rows, comma.rows) ? ';' : found;
}

} // namespace lrlab
