#include "core/data/table/total_row.h"

#include "core/tables/spelling.h"

#include <algorithm>

namespace lrlab {
namespace {

/// How a row's cells bear on it.
struct SumEvidence {
    int numbers = 0;
    int sums = 0;
    /// Sums that lie beyond all of their column's values.
    int outlyingSums = 0;
    int means = 0;
    /// Numbers outside their column's range, as a sum is that has gone stale.
    int outlying = 0;
    /// Cells that are empty in this row alone.
    int newGaps = 0;
    bool isLabelled = false;
    bool saysOnlyTotal = false;
};

/// Within what rounding the cell, or those that it was computed from, explains.
bool agrees(std::string_view cell, double number, double wanted, const ColumnTally& tally) {
    const std::size_t mark = cell.find_last_of(".,");
    const bool isWhole = number == std::floor(number) || mark == std::string_view::npos;
    const double unit = isWhole ? 1 : std::pow(10.0, -static_cast<double>(cell.size() - mark - 1));
    return std::abs(number - wanted) <=
           std::min(unit / 2, tally.numbers.deviation() / 4) + 1e-3 * std::abs(wanted) + 1e-12;
}

void weighLabel(std::string_view cell, const ColumnTally& tally, SumEvidence& evidence) {
    static const Strings totals{"total", "totals",    "grandtotal", "sum",   "totale", "totaal", "gesamt",
                                "summe", "insgesamt", "итого",      "всего", "合计",   "总计",   "合計"};
    static const Strings others{"average", "avg", "mean", "all", "overall", "mittelwert", "moyenne", "media"};
    std::string plain = plainSpelling(cell);
    std::erase(plain, ':');
    const auto isUsual = [&](const ClassReport& one) { return one.name == cell; };
    if (std::ranges::none_of(tally.values.found(), isUsual)) {
        evidence.saysOnlyTotal |= std::ranges::count(totals, plain) > 0;
        evidence.isLabelled |=
            plain.find("total") != std::string::npos || std::ranges::count(others, plain) > 0;
    }
}

} // namespace

bool sumsUp(const CsvRow& row, const TableFile& file, const std::vector<ColumnTally>& tallies) {
    constexpr std::int64_t fewestAbove = 5;
    SumEvidence found;
    for (const ColumnTally& tally : tallies) {
        const std::string_view cell = unpadded(row.cells[tally.column]);
        const CellNumber readings = file.table().readingsOf(cell);
        if (isGap(cell)) {
            found.newGaps += tally.gaps == 0 ? 1 : 0;
        } else if (!readings) {
            weighLabel(cell, tally, found);
        } else if (tally.numbers.count() >= fewestAbove) {
            const auto is = [&](double wanted) {
                return std::ranges::any_of(
                    std::array{readings.withPoint, readings.withComma},
                    [&](const auto& number) { return number && agrees(cell, *number, wanted, tally); });
            };
            const double sum = tally.numbers.mean() * static_cast<double>(tally.numbers.count());
            // One more than the highest is what a counter has next, and what a few ones add up to.
            const double reach = tally.allWhole ? 1.5 : tally.numbers.deviation() / 2;
            ++found.numbers;
            found.sums += is(sum) ? 1 : 0;
            found.outlyingSums +=
                is(sum) && (sum > tally.highest + reach || sum < tally.lowest - reach) ? 1 : 0;
            const double number = readings.withPoint ? *readings.withPoint : *readings.withComma;
            found.outlying += number > tally.highest + reach || number < tally.lowest - reach ? 1 : 0;
            found.means += is(tally.numbers.mean()) ? 1 : 0;
        }
    }
    if ((found.saysOnlyTotal && (found.numbers == 0 || found.sums + found.outlying + found.newGaps > 0)) ||
        ((found.isLabelled || found.saysOnlyTotal) && found.numbers > 0 &&
         2 * (found.sums + found.means) >= found.numbers)) {
        return true;
    }
    return found.outlyingSums > 0 && 2 * found.sums >= found.numbers &&
           (found.outlyingSums > 1 || found.sums == found.numbers || found.newGaps > 0);
}

} // namespace lrlab
