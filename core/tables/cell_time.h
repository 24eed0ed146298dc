#pragma once

#include <optional>
#include <string_view>

namespace lrlab {

inline constexpr double secondsInDay = 86'400;

/// A date or a time of day in a cell, as seconds from the start of 1970 or from midnight. Only a date such as
/// `3/4/2020` has two readings that differ.
struct CellTime {
    std::optional<double> dayFirst;
    std::optional<double> monthFirst;
    bool hasDate = true;

    explicit operator bool() const { return dayFirst || monthFirst; }
};

/// Takes the usual ways to write a date, with months' names in English, and a time after it or alone. The
/// time is taken as written, whatever zone follows it.
CellTime cellTime(std::string_view cell);

} // namespace lrlab
