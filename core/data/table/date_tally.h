#pragma once

#include "core/data/running_moments.h"
#include "core/data/table/date_reading.h"
#include "core/data/table/trend.h"

#include <bitset>

namespace lrlab {

/// Whether a column holds dates or times, and which way round its days and months are.
class DateTally {
public:
    DateTally() = default;
    /// `choice` is the field `dates`.
    DateTally(std::string_view choice, bool takesStamps);

    void add(std::string_view cell, std::size_t line);

    bool isOpen() const { return isOpen_; }
    /// Whether nearly all of its cells are dates or times. The rest count as missing.
    bool holdsTimes() const { return isOpen_ && fuller().seconds.count() > 19 * fuller().strays; }
    /// False for times of day alone.
    bool holdsDates() const { return holdsTimes() && hasDate_ == true; }
    const Trend& trend() const { return best().trend; }
    std::int64_t gaps() const { return gaps_ + best().strays; }
    /// Names the first cell that is neither a date nor a gap; empty when there is none.
    std::string firstStray() const;
    /// Throws an InputError when day and month cannot be told apart, or stand in both orders. `column` is
    /// quoted.
    DateReading reading(const std::string& column) const;

private:
    struct Cell {
        std::size_t line = 0;
        std::string text;
    };

    /// The column with the day first, or with the month first.
    struct Order {
        RunningMoments seconds;
        Trend trend;
        RunningMoments timeOfDay;
        std::bitset<7> weekdays;
        bool onlyFirstsOfMonths = true;
        std::int64_t strays = 0;
        Cell firstStray;
        /// The first that only the other order can read.
        Cell firstReversed;

        void add(double time);
        /// Makes strays of all that it has taken.
        void disown(const Cell& first);
    };

    /// Empty when nothing tells.
    std::optional<bool> isDayFirst() const;
    const Order& fuller() const { return dayFirst_.strays < monthFirst_.strays ? dayFirst_ : monthFirst_; }
    const Order& best() const { return isDayFirst().value_or(false) ? dayFirst_ : monthFirst_; }

    bool isOpen_ = false;
    bool takesStamps_ = false;
    std::optional<bool> chosenDayFirst_;
    std::optional<bool> hasDate_;
    /// The first cell that was a time of day alone.
    Cell firstTime_;
    Order dayFirst_;
    Order monthFirst_;
    std::int64_t gaps_ = 0;
    /// The first cell that can be read in two ways.
    std::string doubtful_;
};

} // namespace lrlab
