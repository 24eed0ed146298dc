#include "core/import/other_tables.h"

#include "core/tables/cell_number.h"
#include "core/tables/spelling.h"

#include <algorithm>
#include <set>

namespace lrlab::importing {
namespace {

bool hasWord(const Strings& words, const Strings& wanted) {
    return std::ranges::find_first_of(words, wanted) != words.end();
}

bool namesRate(const Strings& words) {
    return hasWord(words, {"lr", "lrs", "lr0", "learningrate"}) ||
           join(words, " ").find("learning rate") != std::string::npos;
}

bool namesResult(const Strings& words) {
    return hasWord(words, {"loss",       "acc",       "accuracy", "score", "f1",        "auc",   "error",
                           "perplexity", "ppl",       "reward",   "bleu",  "wer",       "rmse",  "mae",
                           "mse",        "precision", "recall",   "top1",  "objective", "metric"});
}

/// What a column's name and first rows say of it.
struct ColumnGlance {
    Strings words;
    Numbers numbers;
    std::string firstCell;
    bool varies = false;

    bool isNamed(const Strings& names) const { return std::ranges::count(names, join(words, " ")) > 0; }
};

std::vector<ColumnGlance> glancesAt(const Table& table) {
    constexpr int enoughRows = 2000;
    std::vector<ColumnGlance> columns;
    for (const std::string& name : table.names()) {
        columns.push_back({wordsOfName(name)});
    }
    table.readRows([&, rows = 0](const CsvRow& row) mutable {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            ColumnGlance& column = columns[i];
            const std::string_view cell = table.text(row, i);
            column.firstCell = column.firstCell.empty() ? cell : column.firstCell;
            column.varies |= !cell.empty() && cell != column.firstCell;
            if (const CellNumber number = table.readingsOf(cell)) {
                column.numbers.push_back(number.withPoint ? *number.withPoint : *number.withComma);
            }
        }
        return ++rows < enoughRows;
    });
    return columns;
}

} // namespace

void refuseSearchResults(const Table& table) {
    const std::vector<ColumnGlance> columns = glancesAt(table);
    const auto any = [&](const auto& holds) { return std::ranges::any_of(columns, holds); };
    const auto rate = std::ranges::find_if(
        columns, [](const ColumnGlance& one) { return namesRate(one.words) && one.numbers.size() > 1; });
    const bool hasResults =
        any([](const ColumnGlance& one) { return namesResult(one.words) || one.isNamed({"value"}); });
    if (rate == columns.end() || !hasResults) {
        return;
    }
    const auto isClock = [](const ColumnGlance& one) {
        return one.varies && (hasWord(one.words, {"step", "iter", "iteration", "update"}) ||
                              one.isNamed({"epoch", "train epoch", "t"}) ||
                              (hasWord(one.words, {"epoch", "steps", "epochs", "iterations", "updates"}) &&
                               std::ranges::is_sorted(one.numbers)));
    };
    // A cycle that is logged seldom looks erratic. But a search has iterations too, each with a new rate.
    const bool ratesRecur =
        2 * std::set(rate->numbers.begin(), rate->numbers.end()).size() < rate->numbers.size();
    const bool ticks = any([&](const ColumnGlance& one) {
        return isClock(one) && (ratesRecur || !hasWord(one.words, {"iter", "iteration"})) &&
               std::ranges::adjacent_find(one.numbers, std::greater_equal()) == one.numbers.end();
    });
    const bool hasTrials = any([](const ColumnGlance& one) {
        return one.varies && (hasWord(one.words, {"trial"}) || one.isNamed({"run id", "sweep"}));
    });
    const bool isSetting =
        (hasWord(rate->words, {"params", "param", "best"}) && !hasWord(rate->words, {"group", "groups"})) ||
        isErratic(rate->numbers);
    const bool fallsInStairs = std::ranges::is_sorted(rate->numbers, std::greater()) &&
                               std::ranges::adjacent_find(rate->numbers) != rate->numbers.end();
    const bool hasSettings = any([](const ColumnGlance& one) {
        return one.isNamed({"status", "state"}) ||
               (one.varies && hasWord(one.words, {"seed", "dropout", "hidden", "layers", "depth", "optimizer",
                                                  "model", "name", "size"}));
    });
    // A range test has a rate and a loss at each step, and more steps than this.
    constexpr std::size_t fewRows = 20;
    if (hasTrials || (isSetting && !ticks) ||
        (!any(isClock) && (hasSettings || (rate->numbers.size() < fewRows && !fallsInStairs)))) {
        throw InputError(
            "", "the table looks like the results of a search, with a run in each row, and those are no "
                "schedule; if it is one run's log, keep only its steps and rates");
    }
}

void requireRatelike(const CurveSamples& samples, const std::filesystem::path& file,
                     const std::string& column) {
    // TensorBoard names a download for its run and then its tag.
    const std::string name = file.stem();
    const std::size_t tag = name.rfind("tag-");
    const Strings words = wordsOfName(name.substr(tag == std::string::npos ? 0 : tag + 4));
    Numbers values(samples.size());
    std::ranges::transform(samples, values.begin(), &CurveSample::value);
    constexpr std::size_t enough = 5;
    const bool areHigh = values.size() >= enough &&
                         (std::ranges::min(values) > 0.5 || std::ranges::max(values) > 10) &&
                         std::ranges::adjacent_find(values) == values.end();
    const bool isNamedOtherwise = namesResult(words) || (tag != std::string::npos &&
                                                         !hasWord(words, {"rate", "schedule", "scheduler"}));
    if (!namesRate(words) && (isNamedOtherwise || areHigh || isErratic(values))) {
        throw ImportQuestion(ImportQuestion::Need::Column, "",
                             cat(isNamedOtherwise ? cat("the file is named for ", quote(join(words, " ")))
                                                  : "the values look like a loss or another result",
                                 ", which is no schedule; to take it for rates all the same, choose ",
                                 quote(column)),
                             {column});
    }
}

} // namespace lrlab::importing
