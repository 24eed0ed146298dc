#include "core/data/table/date_reading.h"

#include "core/tables/cell_number.h"

#include <cmath>
#include <numbers>

namespace lrlab {

CellTime timeIn(std::string_view cell, bool takesStamps) {
    const std::optional<double> number = cellNumber(cell).withPoint;
    if (!number) {
        return cellTime(cell);
    }
    // From 1989 to 2096.
    for (const double inSecond : {1.0, 1e3}) {
        if (const double seconds = *number / inSecond; takesStamps && seconds > 6e8 && seconds < 4e9) {
            return {seconds, seconds};
        }
    }
    return *number > 19e6 && *number < 21e6 ? cellTime(cell) : CellTime();
}

Strings DateReading::parts() const {
    Strings names{"time passed"};
    for (const auto& [isUsed, name] : {std::pair(year, "season"), {week, "weekday"}, {day, "time of day"}}) {
        if (isUsed) {
            names.emplace_back(name);
        }
    }
    return names;
}

bool DateReading::write(std::string_view cell, float* inputs) const {
    const CellTime time = timeIn(cell, takesStamps);
    const std::optional<double>& seconds = dayFirst ? time.dayFirst : time.monthFirst;
    if (!seconds || time.hasDate != hasDate) {
        return false;
    }
    const double days = *seconds / secondsInDay;
    *inputs++ = static_cast<float>((*seconds - origin) / secondsInDay);
    for (const auto& [isUsed, turns] :
         {std::pair(year, days / 365.2425), {week, std::floor(days) / 7}, {day, days}}) {
        if (isUsed) {
            // Rounded, since standardising would blow a sine of 1e-16 up.
            const double angle = 2 * std::numbers::pi * (turns - std::floor(turns));
            *inputs++ = static_cast<float>(std::round(1e6 * std::sin(angle)) / 1e6);
            *inputs++ = static_cast<float>(std::round(1e6 * std::cos(angle)) / 1e6);
        }
    }
    return true;
}

} // namespace lrlab
