#include "core/tables/cell_time.h"

#include "core/tables/cell_number.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <span>
#include <string>

namespace lrlab {
namespace {

using Formats = std::span<const char* const>;

constexpr std::array plainDates{"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%m", "%Y/%m", "%m/%Y"};
constexpr std::array namedDates{
    "%d %b %Y",      "%d-%b-%Y",     "%d-%b-%y",    "%d %b %y", "%d/%b/%Y", "%d%b%Y", "%b %d, %Y", "%b %d %Y",
    "%a, %b %d, %Y", "%a, %d %b %Y", "%a %b %d %Y", "%Y-%b-%d", "%b %Y",    "%b-%Y",  "%b-%y",     "%Y-%b"};
constexpr std::array dayFirstDates{"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y"};
constexpr std::array monthFirstDates{"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"};
constexpr std::array clockTimes{"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", "%H.%M.%S"};

bool isZone(std::string_view text) {
    text = unpadded(text);
    const std::size_t letters = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), text.size());
    const std::string_view offset = unpadded(text.substr(letters));
    return letters <= 4 &&
           (offset.empty() || (offset.find_first_of("+-") == 0 && offset.size() <= 6 &&
                               offset.find_first_not_of("0123456789:", 1) == std::string::npos));
}

std::optional<double> clockTime(const char* text, Formats formats) {
    for (const char* format : formats) {
        std::tm read{};
        const char* end = strptime(text, format, &read);
        std::string_view rest = end ? end : "";
        double fraction = 0;
        if (rest.starts_with('.')) {
            const std::size_t length = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
            fraction = cellNumber("0" + std::string(rest.substr(0, length))).withPoint.value_or(0);
            rest.remove_prefix(length);
        }
        if (end && isZone(rest)) {
            return 3600.0 * read.tm_hour + 60.0 * read.tm_min + read.tm_sec + fraction;
        }
    }
    return std::nullopt;
}

/// What may follow a date.
std::optional<double> timeAfterDate(const char* rest) {
    if (*rest == 'T') {
        return clockTime(rest + 1, std::array{"%H:%M:%S", "%H:%M", "%H%M%S"});
    }
    if (*rest == ' ' || *rest == ',' || *rest == '_' || *rest == ':') {
        return clockTime(rest + 1, clockTimes);
    }
    return *rest == '\0' ? std::optional(0.0) : std::nullopt;
}

std::optional<double> dateIn(const std::string& text, Formats formats) {
    for (const std::string_view format : formats) {
        std::tm read{.tm_mday = 1};
        const char* rest =
            strptime(text.c_str(), format.data(), &read); // NOLINT(*-suspicious-stringview-data-usage)
        const std::chrono::year_month_day date(std::chrono::year(read.tm_year + 1900),
                                               std::chrono::month(read.tm_mon + 1),
                                               std::chrono::day(read.tm_mday));
        // With fewer digits, these are codes and versions such as 1.2.10.
        const bool isPadded = format == "%Y%m%d" || format.ends_with(".%y") || format.ends_with("m-%y") ||
                              format.ends_with("d-%y");
        if (!rest || !date.ok() || read.tm_year < -400 || read.tm_year > 400 ||
            (isPadded && rest - text.c_str() != 8)) {
            continue;
        }
        if (const std::optional<double> time = timeAfterDate(rest)) {
            return secondsInDay *
                       static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
                   *time;
        }
    }
    return std::nullopt;
}

} // namespace

CellTime cellTime(std::string_view cell) {
    constexpr std::size_t shortest = 4;
    constexpr std::size_t longest = 48;
    cell = unpadded(cell);
    if (cell.size() < shortest || cell.size() > longest) {
        return {};
    }
    const std::string text(cell);
    if (const std::optional<double> date = dateIn(text, plainDates)) {
        return {date, date};
    }
    if (const CellTime either{dateIn(text, dayFirstDates), dateIn(text, monthFirstDates)}) {
        return either;
    }
    if (const std::optional<double> date = dateIn(text, namedDates)) {
        return {date, date};
    }
    const std::optional<double> time =
        clockTime(text.c_str(), Formats(clockTimes).first(clockTimes.size() - (text.size() == 8 ? 0 : 1)));
    return {time, time, false};
}

} // namespace lrlab
