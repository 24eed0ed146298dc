#include "core/import/rate_columns.h"

#include "core/import/import_format.h"
#include "core/tables/cell_number.h"

#include <cmath>

namespace lrlab::importing {
namespace {

using Columns = std::vector<std::size_t>;
using Words = std::initializer_list<const char*>;

/// A name's words in lower case, each between underscores: `train/Learning Rate` is `_train_learning_rate_`.
/// W&B puts the run's name before a dash, which is dropped.
std::string wordsOf(std::string_view name) {
    if (const std::size_t dash = name.rfind(" - "); dash != std::string_view::npos) {
        name.remove_prefix(dash + 3);
    }
    return '_' + join(split(foldedName(unpadded(name)), " \t\r\n_-/.:#()[]"), "_") + '_';
}

class Finder {
public:
    Finder(const Table& table, Strings& notices) : table_(table), notices_(notices) {
        std::ranges::transform(table.names(), std::back_inserter(words_), wordsOf);
    }

    RateColumns run(const std::string& chosen) {
        found_.group = named({"group"});
        const std::optional<std::size_t> rate =
            chosen.empty() ? std::nullopt : std::optional(chosenColumn(chosen));
        findStep(rate);
        found_.epoch = found_.step && !found_.inEpochs ? named({"epoch", "train_epoch"}) : std::nullopt;
        if (!rate && !found_.group) {
            addGroupColumns();
        }
        if (found_.values.empty()) {
            addChannelColumns(rate ? *rate : onlyRate());
        }
        return found_;
    }

    bool holdsRates() {
        if (!where([&](std::size_t i) { return soundsLikeRate(i); }).empty()) {
            return true;
        }
        findStep({});
        return candidates().size() == 1 &&
               where([&](std::size_t i) { return !isTime(i) && i != found_.step; }).size() == 1;
    }

private:
    Columns where(const std::function<bool(std::size_t)>& holds) const {
        Columns columns;
        for (std::size_t i = 0; i < words_.size(); ++i) {
            if (holds(i)) {
                columns.push_back(i);
            }
        }
        return columns;
    }

    bool mentions(std::size_t column, Words words) const {
        return std::ranges::any_of(words, [&](const char* word) {
            return words_[column].find(cat("_", word, "_")) != std::string::npos;
        });
    }

    /// The first column with the first of those names that any has. A W&B run's own columns do not count.
    std::optional<std::size_t> named(Words names) const {
        for (const char* name : names) {
            const Columns columns = where([&](std::size_t i) {
                return words_[i] == cat("_", name, "_") && table_.names()[i].find(" - ") == std::string::npos;
            });
            if (!columns.empty()) {
                return columns.front();
            }
        }
        return std::nullopt;
    }

    bool isTime(std::size_t column) const {
        return mentions(column, {"time", "timestamp", "walltime", "runtime", "date", "seconds"});
    }

    /// Those that could be chosen as the rate. W&B adds the least and greatest of each bucket of steps.
    Columns candidates() const {
        return where([&](std::size_t i) {
            const std::string name = foldedName(unpadded(table_.names()[i]));
            return (table_.isNumeric(i) || soundsLikeRate(i)) && i != found_.step && i != found_.group &&
                   !name.ends_with("__min") && !name.ends_with("__max") &&
                   (soundsLikeRate(i) || !(isTime(i) || mentions(i, {"step", "epoch"})));
        });
    }

    bool soundsLikeRate(std::size_t column) const {
        return mentions(column, {"lr", "lrs", "learning_rate", "learning_rates", "learningrate"}) &&
               !mentions(column, {"momentum", "weight_decay"});
    }

    [[noreturn]] void ask(const std::string& problem, const Columns& columns) const {
        constexpr std::size_t mostShown = 12;
        Strings choices;
        Strings shown;
        for (const std::size_t column : columns) {
            const bool repeated = std::ranges::count(table_.names(), table_.names()[column]) > 1;
            choices.push_back(repeated ? cat("column ", column + 1) : table_.label(column));
            if (shown.size() <= mostShown) {
                shown.push_back(shown.size() < mostShown ? quote(choices.back()) : "…");
            }
        }
        if (choices.empty()) {
            throw InputError("", "found no column of rates; expected one of numbers, named lr or the like");
        }
        throw ImportQuestion(ImportQuestion::Need::Column, "", problem + join(shown, ", "), choices);
    }

    std::size_t chosenColumn(const std::string& chosen) const {
        const std::string loose = foldedName(trim(chosen));
        Columns columns = where([&](std::size_t i) { return table_.label(i) == chosen; });
        if (columns.empty()) {
            columns = where([&](std::size_t i) {
                return foldedName(trim(table_.label(i))) == loose || cat("column ", i + 1) == loose;
            });
        }
        if (columns.size() != 1) {
            ask(cat(columns.empty() ? "no column is named " : "several columns are named ", quote(chosen),
                    "; there are "),
                columns.empty() ? candidates() : columns);
        }
        return columns.front();
    }

    bool countsInWholes(std::size_t column) const {
        bool whole = table_.isNumeric(column);
        std::optional<double> first;
        bool moves = false;
        table_.forEachRow([&](const CsvRow& row) {
            const double number = whole ? table_.number(row, column).value_or(0) : 0;
            first = first.value_or(number);
            whole &= std::floor(number) == number;
            moves |= number != first;
        });
        return whole && moves;
    }

    void findStep(std::optional<std::size_t> rate) {
        found_.step = named({"global_step", "trainer_global_step", "train_global_step", "step", "steps",
                             "train_step", "iteration", "iterations", "iter", "update", "updates", "t"});
        if (found_.step || words_.size() == 1) {
            return;
        }
        const Columns counters = where([&](std::size_t i) {
            return i != rate && mentions(i, {"step", "steps", "iteration", "iter"}) && !soundsLikeRate(i) &&
                   !isTime(i);
        });
        const std::optional<std::size_t> epoch = named({"epoch", "epochs", "train_epoch"});
        if (counters.empty() && epoch) {
            found_.step = epoch;
            found_.inEpochs = true;
        } else if (const std::size_t first = counters.empty() ? 0 : counters.front();
                   first != rate && !soundsLikeRate(first) && !isTime(first) && countsInWholes(first)) {
            found_.step = first;
            notices_.push_back(
                cat("no column is named step, so ", quote(table_.label(first)), " is read as the step"));
        } else if (isTime(0)) {
            throw InputError("", cat("the rows go by ", quote(table_.label(0)),
                                     ", and none of the columns is the step; download the table by step"));
        }
    }

    std::size_t onlyRate() {
        const Columns all = candidates();
        Columns rates = all;
        std::erase_if(rates, [&](std::size_t i) { return !soundsLikeRate(i); });
        if (rates.size() == 1) {
            return rates.front();
        }
        if (!rates.empty()) {
            ask("several columns could hold the rate: ", rates);
        }
        if (all.size() != 1 ||
            mentions(all.front(), {"loss", "acc", "accuracy", "norm", "momentum", "decay"})) {
            ask("no column is named as a rate; those with numbers are ", all);
        }
        found_.isGuessed = true;
        if (!table_.names()[all.front()].empty()) {
            notices_.push_back(
                cat("no column is named lr, so ", quote(table_.label(all.front())), " is read as the rate"));
        }
        return all.front();
    }

    void addChannelColumns(std::size_t rate) {
        found_.values = {{rate}};
        // Lightning names the others after the rate's: lr-AdamW-momentum.
        const auto beside = [&](const char* word, Words names) {
            const Columns own =
                where([&](std::size_t i) { return words_[i] == cat(words_[rate], word, "_"); });
            return own.empty() ? named(names) : std::optional(own.front());
        };
        const std::optional<std::size_t> momentum = beside("momentum", {"momentum", "beta1", "beta_1"});
        const std::optional<std::size_t> beta2 = named({"beta2", "beta_2"});
        for (const auto& [channel, column] :
             {std::pair(Channel::Momentum, momentum), std::pair(Channel::Beta2, beta2),
              std::pair(Channel::WeightDecay, beside("weight_decay", {"weight_decay"}))}) {
            if (column && column != rate) {
                found_.values.push_back({*column, channel});
            }
        }
        found_.isOwn = found_.group && momentum && beta2 && !found_.inEpochs;
    }

    /// A run's metrics.csv has `lr/GROUP` and `momentum/GROUP`.
    void addGroupColumns() {
        for (const Channel channel : {Channel::Lr, Channel::Momentum}) {
            const std::string opening = cat(channelName(channel), "/");
            for (std::size_t i = 0; i < words_.size(); ++i) {
                const std::string& name = table_.names()[i];
                if (foldedName(name).starts_with(opening) &&
                    (channel == Channel::Lr || !found_.values.empty())) {
                    found_.values.push_back({i, channel, name.substr(opening.size())});
                    found_.isOwn = channel == Channel::Momentum && !found_.inEpochs;
                }
            }
        }
    }

    const Table& table_;
    Strings& notices_;
    Strings words_;
    RateColumns found_;
};

} // namespace

bool holdsRates(const Table& table) {
    Strings notices;
    return Finder(table, notices).holdsRates();
}

RateColumns findRateColumns(const Table& table, const std::string& chosen, Strings& notices) {
    return Finder(table, notices).run(chosen);
}

} // namespace lrlab::importing
