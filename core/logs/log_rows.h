#pragma once

#include "core/logs/log_sink.h"

#include <optional>

namespace lrlab {

/// A named value in a row of a log.
struct LogCell {
    std::string name;
    /// Empty for text.
    std::optional<double> number;
    std::string text;
};

using LogRow = std::vector<LogCell>;

/// Whether a column of that name counts steps or epochs.
bool namesProgress(std::string_view name);

/// Whether the names are those of a training log: steps or epochs, and a loss.
bool areOfTraining(const Strings& names);

/// Makes points of rows. It finds the step and the time among their cells, and the other numbers are series.
class LogRows {
public:
    /// Throws an InputError when the row's step is not one.
    void add(const LogRow& row, LogSink& sink);
    /// For a row that may be cut short. It must not go back, and leaves no trace here.
    void tryAdding(const LogRow& row, LogSink& sink);

private:
    enum class Use : std::uint8_t { Series, Counter, Epoch, Clock, Length, Phase, None };

    struct Column {
        Use use = Use::Series;
        /// Of several with one use, the lowest is taken.
        int rank = 0;
    };

    /// What a row says besides its series.
    struct Heading {
        const LogCell* counter = nullptr;
        int rank = 0;
        /// W&B's own step.
        std::optional<double> calls;
        std::optional<double> epoch;
        double time = std::nan("");
        bool validates = false;
        bool hasIteration = false;
    };

    /// Where the rows so far have got to.
    struct Progress {
        Step rows = 0;
        std::optional<int> rank;
        Step counted = 0;
        double epoch = -1;
        Step step = 0;
        /// The steps before each epoch, where the counter starts again in each.
        std::map<double, Step> epochStarts;
        bool hadIteration = false;
        /// W&B's own step was the better counter's, in the last row that had both.
        bool callsAreSteps = false;
    };

    static Column columnNamed(std::string_view name);
    const Column& columnOf(const LogCell& cell);
    Heading headingOf(const LogRow& row, LogSink& sink);
    Step stepOf(Heading& heading, LogSink& sink);
    Step countedStep(const Heading& heading, LogSink& sink);
    void addSeries(const LogRow& row, const Heading& heading, LogSink& sink);

    friend bool namesProgress(std::string_view name);

    ByName<Column> columns_;
    Progress progress_;
};

} // namespace lrlab
