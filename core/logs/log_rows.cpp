#include "core/logs/log_rows.h"

#include "core/base/input_error.h"
#include "core/logs/series_names.h"
#include "core/tables/spelling.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lrlab {
namespace {

/// The likeliest to count updates first. W&B's own `_step` counts calls, and comes after them all.
constexpr auto counterNames = std::to_array<std::string_view>({"global_step",
                                                               "global_steps",
                                                               "current_steps",
                                                               "completed_steps",
                                                               "optimizer_step",
                                                               "optim_step",
                                                               "update_step",
                                                               "step",
                                                               "iter",
                                                               "iteration",
                                                               "itr",
                                                               "n_iter",
                                                               "iter_num",
                                                               "it",
                                                               "update",
                                                               "num_updates",
                                                               "batch_idx",
                                                               "updates",
                                                               "steps",
                                                               "iterations",
                                                               "iters",
                                                               "t",
                                                               "batch"});

/// Of a time such as `1 day, 2:03:04`.
double secondsIn(const std::string& text) {
    const Strings parts = split(text, ":, days");
    constexpr std::array units{1.0, 60.0, 3600.0, 86'400.0};
    double seconds = parts.size() >= 3 && parts.size() <= units.size() ? 0 : std::nan("");
    for (std::size_t i = 0; i < std::min(parts.size(), units.size()); ++i) {
        seconds += units.at(i) * parseNumber(parts[parts.size() - 1 - i]).value_or(std::nan(""));
    }
    return seconds;
}

Step wholeStep(double number, const std::string& name) {
    if (number < 0 || number > limits::wholeNumber || std::floor(number) != number) {
        throw InputError("", cat("expected a whole number for ", quote(name), ", got ", number));
    }
    return static_cast<Step>(number);
}

} // namespace

LogRows::Column LogRows::columnNamed(std::string_view name) {
    if (name == "_step") {
        return {Use::Counter, counterNames.size()};
    }
    Strings words = wordsOfName(name);
    if (words.size() > 1 && (words.front() == "train" || words.front() == "trainer")) {
        words.erase(words.begin());
    }
    const std::string plain = join(words, "_");
    if (const auto* counter = std::ranges::find(counterNames, plain); counter != counterNames.end()) {
        return {Use::Counter, static_cast<int>(counter - counterNames.begin())};
    }
    static const std::map<std::string_view, Use> known{
        {"epoch", Use::Epoch},      {"type", Use::Phase},         {"event", Use::Phase},
        {"set", Use::Phase},        {"timestamp", Use::Clock},    {"wall_time", Use::Clock},
        {"walltime", Use::Clock},   {"elapsed_time", Use::Clock}, {"total_steps", Use::Length},
        {"max_steps", Use::Length}, {"mode", Use::Phase},         {"phase", Use::Phase},
        {"split", Use::Phase},      {"stage", Use::Phase}};
    if (plain == "epochs") {
        return {Use::Epoch, 1};
    }
    if (const auto found = known.find(plain); found != known.end()) {
        return {found->second};
    }
    // W&B adds its own keys, and to a download the least and greatest of each bucket of steps.
    const bool isAdded = name.starts_with('_') || name.ends_with("__MIN") || name.ends_with("__MAX");
    return {isAdded || trim(name).empty() ? Use::None : Use::Series};
}

bool namesProgress(std::string_view name) {
    const LogRows::Use use = LogRows::columnNamed(name).use;
    return use == LogRows::Use::Counter || use == LogRows::Use::Epoch;
}

bool areOfTraining(const Strings& names) {
    const auto isLoss = [](const std::string& name) {
        const Meaning meaning = meaningOf(name).meaning;
        return meaning == Meaning::Loss || meaning == Meaning::ValidationLoss;
    };
    return std::ranges::any_of(names, namesProgress) && std::ranges::any_of(names, isLoss);
}

const LogRows::Column& LogRows::columnOf(const LogCell& cell) {
    static const Column unused{Use::None};
    return columns_.size() > 2 * limits::logSeries
               ? unused
               : columns_.get(cell.name, [&] { return columnNamed(cell.name); });
}

LogRows::Heading LogRows::headingOf(const LogRow& row, LogSink& sink) {
    Heading heading;
    for (const LogCell& cell : row) {
        const auto [use, rank] = columnOf(cell);
        if (use == Use::Counter && cell.number && !std::isnan(*cell.number)) {
            heading.hasIteration |= cell.name == "iter";
            heading.calls = rank == std::ssize(counterNames) ? cell.number : heading.calls;
            if (!heading.counter || rank < heading.rank) {
                heading.counter = &cell;
                heading.rank = rank;
            }
        } else if (use == Use::Epoch && cell.number && !std::isnan(*cell.number)) {
            heading.epoch = rank == 0 || !heading.epoch ? cell.number : heading.epoch;
        } else if (use == Use::Clock) {
            const double time = cell.number.value_or(secondsIn(cell.text));
            heading.time = time > 1e11 ? time / 1000 : time;
        } else if (use == Use::Length && cell.number >= 1 && cell.number <= limits::scheduleSteps) {
            sink.facts().length = static_cast<Step>(*cell.number);
        } else if (use == Use::Phase) {
            heading.validates |= namesValidation(foldedName(cell.text));
        }
    }
    return heading;
}

Step LogRows::countedStep(const Heading& heading, LogSink& sink) {
    const Step counted = wholeStep(*heading.counter->number, heading.counter->name);
    const Step before = std::exchange(progress_.counted, counted);
    if (!heading.epoch) {
        return progress_.epochStarts.empty() ? counted : progress_.step;
    }
    const double epoch = std::floor(*heading.epoch);
    if (epoch > std::exchange(progress_.epoch, epoch) && counted < before &&
        progress_.step < limits::scheduleSteps) {
        progress_.epochStarts[epoch] = progress_.step + (counted == 0 ? 1 : 0);
        sink.note(cat(quote(heading.counter->name),
                      " starts again in each epoch, so an epoch is taken to end "
                      "with its last row"));
    }
    const auto start = progress_.epochStarts.upper_bound(epoch);
    return counted + (start == progress_.epochStarts.begin() ? 0 : std::prev(start)->second);
}

Step LogRows::stepOf(Heading& heading, LogSink& sink) {
    const Step row = progress_.rows++;
    if (heading.counter && heading.rank <= progress_.rank.value_or(heading.rank)) {
        progress_.rank = heading.rank;
        sink.facts().countsEpochs = false;
        // MMEngine's validations have no `iter`, and may give their epoch as the step.
        if (progress_.hadIteration && !heading.hasIteration) {
            heading.validates = true;
            return std::max(progress_.step, wholeStep(*heading.counter->number, heading.counter->name));
        }
        progress_.hadIteration |= heading.hasIteration;
        progress_.callsAreSteps = heading.calls == heading.counter->number;
        // Those of its forerunner count their own batches.
        return heading.validates && heading.hasIteration && heading.epoch ? progress_.step
                                                                          : countedStep(heading, sink);
    }
    if (progress_.callsAreSteps && heading.calls) {
        return wholeStep(*heading.calls, "_step");
    }
    if (progress_.rank || (sink.facts().countsEpochs && !heading.epoch)) {
        return progress_.step;
    }
    if (heading.epoch) {
        if (std::floor(*heading.epoch) != *heading.epoch) {
            throw InputError("", "the row has a fraction of an epoch and no step; log the step too");
        }
        sink.facts().countsEpochs = true;
        return wholeStep(*heading.epoch, "epoch");
    }
    if (row == 1) {
        sink.note("there is no step or epoch, so each row is one step");
    }
    return row;
}

void LogRows::addSeries(const LogRow& row, const Heading& heading, LogSink& sink) {
    double time = heading.time;
    // Ultralytics' `time` is the run's so far, where others' is a step's.
    if (sink.facts().countsEpochs && row.size() > 1 && row[1].name == "time" &&
        row.back().name.starts_with("lr/pg")) {
        time = row[1].number.value_or(time);
    }
    for (const LogCell& cell : row) {
        const Use use = columnOf(cell).use;
        if (cell.number && (use == Use::Series || (use == Use::Epoch && !sink.facts().countsEpochs))) {
            const bool isPrefixed = heading.validates && use == Use::Series;
            sink.add({isPrefixed ? sink.seriesNamed("val/" + cell.name) : sink.seriesNamed(cell.name),
                      progress_.step, *cell.number, time});
        }
    }
}

void LogRows::add(const LogRow& row, LogSink& sink) {
    Heading heading = headingOf(row, sink);
    const auto isMeasure = [this](const LogCell& cell) {
        return cell.number && columnOf(cell).use == Use::Series;
    };
    // A line of settings may come first.
    const bool isOfSettings =
        progress_.rows == 0 && heading.counter && heading.counter->name.ends_with('s') &&
        std::ranges::any_of(row, [](const LogCell& cell) { return cell.name.ends_with("batch_size"); }) &&
        std::ranges::none_of(
            row, [](const LogCell& cell) { return meaningOf(cell.name).meaning == Meaning::Loss; });
    if (isOfSettings || std::ranges::none_of(row, isMeasure)) {
        return;
    }
    progress_.step = stepOf(heading, sink);
    addSeries(row, heading, sink);
}

void LogRows::tryAdding(const LogRow& row, LogSink& sink) {
    const Progress before = progress_;
    try {
        Heading heading = headingOf(row, sink);
        progress_.step = stepOf(heading, sink);
        if (progress_.step >= before.step) {
            addSeries(row, heading, sink);
        }
    } catch (const InputError&) {
        // It is judged once it is whole.
        progress_.step = before.step;
    }
    progress_ = before;
}

} // namespace lrlab
