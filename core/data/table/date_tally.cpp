#include "core/data/table/date_tally.h"

#include "core/base/input_error.h"
#include "core/tables/cell_number.h"

#include <chrono>

namespace lrlab {

DateTally::DateTally(std::string_view choice, bool takesStamps) : isOpen_(true), takesStamps_(takesStamps) {
    if (choice.ends_with("_first")) {
        chosenDayFirst_ = choice == "day_first";
    }
}

void DateTally::Order::add(double time) {
    const auto day = static_cast<std::int64_t>(std::floor(time / secondsInDay));
    const std::chrono::sys_days date{std::chrono::days(day)};
    seconds.add(time);
    timeOfDay.add(time - static_cast<double>(day) * secondsInDay);
    weekdays.set(std::chrono::weekday(date).c_encoding());
    onlyFirstsOfMonths = onlyFirstsOfMonths && std::chrono::year_month_day(date).day() == std::chrono::day(1);
}

void DateTally::Order::disown(const Cell& first) {
    Order fresh{.strays = strays + seconds.count(), .firstStray = strays > 0 ? firstStray : first};
    for (std::size_t row = 0; row < trend.values().size(); ++row) {
        fresh.trend.add(std::nullopt);
    }
    *this = std::move(fresh);
}

void DateTally::add(std::string_view cell, std::size_t line) {
    const bool isAbsent = isGap(cell);
    CellTime time = isAbsent ? CellTime() : timeIn(cell, takesStamps_);
    gaps_ += isAbsent ? 1 : 0;
    if (time && !hasDate_) {
        hasDate_ = time.hasDate;
        firstTime_ = {line, std::string(unpadded(cell))};
    } else if (time && time.hasDate && hasDate_ == false && dayFirst_.seconds.count() < 3) {
        // A list of prices may begin with today's, by its time alone.
        hasDate_ = true;
        dayFirst_.disown(firstTime_);
        monthFirst_.disown(firstTime_);
    }
    time = time.hasDate == hasDate_ ? time : CellTime();
    if (doubtful_.empty() && time.dayFirst && time.monthFirst && time.dayFirst != time.monthFirst) {
        doubtful_ = unpadded(cell);
    }
    for (const auto& [order, seconds] :
         {std::pair(&dayFirst_, time.dayFirst), {&monthFirst_, time.monthFirst}}) {
        order->trend.add(seconds);
        if (seconds) {
            order->add(*seconds);
            continue;
        }
        if (!isAbsent && order->strays++ == 0) {
            order->firstStray = {line, std::string(unpadded(cell))};
        }
        if (time && order->firstReversed.line == 0) {
            order->firstReversed = {line, std::string(unpadded(cell))};
        }
    }
    // A number that is no date shows a column of numbers, of which some only looked like dates.
    constexpr std::int64_t convincingStrays = 20;
    isOpen_ = fuller().strays < fuller().seconds.count() + convincingStrays &&
              (time || isAbsent || !cellNumber(cell));
}

std::optional<bool> DateTally::isDayFirst() const {
    if (chosenDayFirst_) {
        return chosenDayFirst_;
    }
    if (dayFirst_.strays != monthFirst_.strays || doubtful_.empty() || dayFirst_.trend.span() == 0) {
        return dayFirst_.strays < monthFirst_.strays;
    }
    if (dayFirst_.onlyFirstsOfMonths != monthFirst_.onlyFirstsOfMonths) {
        // The first twelve days of one January would pass for twelve months.
        const Order& monthly = dayFirst_.onlyFirstsOfMonths ? dayFirst_ : monthFirst_;
        if (monthly.trend.span() > 365 * secondsInDay) {
            return dayFirst_.onlyFirstsOfMonths;
        }
    }
    const Trend& byDay = dayFirst_.trend;
    const Trend& byMonth = monthFirst_.trend;
    if (byDay.isInOrder() && byMonth.isInOrder()) {
        return byDay.longestMove() < byMonth.longestMove();
    }
    return byDay.isInOrder() || byMonth.isInOrder() ? std::optional(byDay.isInOrder()) : std::nullopt;
}

std::string DateTally::firstStray() const {
    const auto& [line, text] = best().firstStray;
    return line > 0 ? cat(quote(text), " at line ", line) : "";
}

DateReading DateTally::reading(const std::string& column) const {
    const Order& order = best();
    if (const auto& [line, text] = order.firstReversed; line > 0) {
        throw InputError(cat("line ", line),
                         cat("expected the ", &order == &dayFirst_ ? "day" : "month", " first in ", column,
                             ", got ", quote(text),
                             "; write all of its dates in one way, or name the column in ignore"));
    }
    const std::optional<bool> dayFirst = isDayFirst();
    if (!dayFirst) {
        throw InputError("", cat(quote(doubtful_), " in ", column,
                                 " could have its day or its month first, and the other dates do not show "
                                 "which; set dates to day_first or month_first"));
    }
    // A cycle that the rows do not go round would only repeat the time that has passed.
    const double days = order.trend.span() / secondsInDay;
    return {.dayFirst = *dayFirst,
            .takesStamps = takesStamps_,
            .hasDate = holdsDates(),
            .origin = order.seconds.mean(),
            .year = days >= 330,
            .week = days >= 7 && order.weekdays.count() > 1 && !order.onlyFirstsOfMonths,
            .day = order.timeOfDay.deviation() > 0 && (days >= 1 || !holdsDates())};
}

} // namespace lrlab
