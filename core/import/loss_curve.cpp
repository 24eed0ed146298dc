#include "core/import/loss_curve.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/import/import_format.h"
#include "core/tables/cell_number.h"
#include "core/tables/table.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// In lower case, without a logger's prefix such as `train/`, and without spaces, dashes or underscores.
std::string plainName(std::string_view name) {
    std::string plain = foldedName(name.substr(name.rfind('/') + 1));
    std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return plain;
}

/// The column with the first of the names that any has.
std::size_t findColumn(const Table& table, const Strings& wanted) {
    Strings names;
    Strings labels;
    for (const std::string& name : table.names()) {
        labels.push_back(quote(table.label(names.size())));
        names.push_back(plainName(name));
    }
    for (const std::string& name : wanted) {
        if (const auto count = std::ranges::count(names, name); count > 1) {
            throw InputError("", cat(count, " columns could be the ", wanted.front(), "; keep one of them"));
        } else if (count == 1) {
            return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        }
    }
    labels.resize(std::min<std::size_t>(labels.size(), 8));
    throw InputError("", cat("expected a header with the columns lr and loss; there is no ", wanted.front(),
                             " among ", join(labels, ", ")));
}

/// Counts rows of one kind for a notice.
struct Tally {
    Step rows = 0;
    std::size_t firstLine = 0;

    void add(const CsvRow& row) { firstLine = rows++ == 0 ? row.line : firstLine; }
    void report(Strings& notices, const char* what) const {
        if (rows > 0) {
            notices.push_back(
                cat("left out ", counted(rows, "row"), " ", what, ", first at line ", firstLine));
        }
    }
};

/// A range test that was sorted from its highest rate has even ratios over a wide range, and no steps that
/// count up.
void refuseTrainingLog(const Sweep& sweep, bool falls, bool hasRisingSteps) {
    const Numbers& rates = sweep.rates;
    const auto [lowest, highest] = std::ranges::minmax(rates);
    const double middle = std::log(rates[rates.size() / 2] / lowest) / std::log(highest / lowest);
    const bool wasSorted = !hasRisingSteps && highest >= 100 * lowest &&
                           std::abs(middle - 0.5) < 0.1 + 0.5 / static_cast<double>(rates.size());
    const auto atHighest = std::ranges::count(rates, highest);
    if (falls ? !wasSorted : atHighest > 2 && 3 * atHighest > std::ssize(rates)) {
        throw InputError(
            "", cat(falls ? "the rate falls as the run goes on" : "the rate rises and then holds",
                    ", so this is a training log, whose loss follows time and not the rate; expected a "
                    "range test, in which the rate keeps rising"));
    }
}

} // namespace

LossCurve parseLossCurve(std::string_view bytes, const std::string& encoding) {
    refuseLfsPointer(bytes);
    const std::string text = decodeText(bytes, encoding);
    if (trim(text).empty()) {
        throw InputError("", "the file is empty");
    }
    const Table table(text);
    const std::size_t rates = findColumn(table, {"lr", "lrs", "learningrate", "learningrates", "rate"});
    const std::size_t losses = findColumn(
        table, {"loss", "losses", "trainloss", "trainingloss", "valloss", "validloss", "validationloss"});
    LossCurve curve;
    Sweep& sweep = curve.sweep;
    const auto clock = std::ranges::find_if(table.names(), [](const std::string& name) {
        const std::string plain = plainName(name);
        return plain.ends_with("step") || plain.starts_with("iter") || plain == "epoch";
    });
    curve.hasSteps = clock != table.names().end();
    Numbers steps;
    if (!table.titleNotice().empty()) {
        curve.notices.push_back(table.titleNotice());
    }
    Tally gaps;
    Tally zeros;
    int direction = 0;
    table.forEachRow([&](const CsvRow& row) {
        const std::optional<double> rate = table.number(row, rates);
        // To a table NaN is a gap, and here it is a result.
        const bool isNan = foldedName(unpadded(row.cells[losses])) == "nan";
        const std::optional<double> loss = isNan ? std::nan("") : table.number(row, losses);
        if (!rate || !loss || *rate == 0) {
            (rate && loss ? zeros : gaps).add(row);
            return;
        }
        const std::string line = cat("line ", row.line);
        if (!Bounds::above(0).holds(*rate)) {
            throw InputError(line, "expected a rate above 0, got " + quote(row.cells[rates]));
        }
        const int move =
            sweep.rates.empty() ? 0 : int{*rate > sweep.rates.back()} - int{*rate < sweep.rates.back()};
        if (move * direction < 0) {
            throw InputError(line,
                             cat("the rate turns round here, from ", sweep.rates.back(), " to ", *rate,
                                 ", as in a training log; expected one range test, in which it only rises"));
        }
        direction = move != 0 ? move : direction;
        if (curve.hasSteps) {
            steps.push_back(cellNumber(row.cells[static_cast<std::size_t>(clock - table.names().begin())])
                                .withPoint.value_or(0));
        }
        sweep.rates.push_back(*rate);
        sweep.losses.push_back(*loss);
    });
    gaps.report(curve.notices, "with no rate or no loss");
    zeros.report(curve.notices, "with a rate of 0");
    if (direction != 0) {
        refuseTrainingLog(sweep, direction < 0, curve.hasSteps && steps.back() > steps.front());
    }
    if (direction < 0) {
        std::ranges::reverse(sweep.rates);
        std::ranges::reverse(sweep.losses);
        curve.notices.emplace_back("the rates fall, so the rows are read from the last to the first");
    } else if (direction == 0 && sweep.rates.size() > 1) {
        throw InputError("", cat("the rate is ", sweep.rates.front(),
                                 " in every row; expected a range test, in which it rises"));
    }
    return curve;
}

LossCurve readLossCurve(const std::filesystem::path& path, const std::string& encoding) {
    return parseLossCurve(readFile(path, limits::projectBytes), encoding);
}

} // namespace lrlab
