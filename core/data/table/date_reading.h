#pragma once

#include "core/base/text.h"
#include "core/tables/cell_time.h"

#include <optional>

namespace lrlab {

/// The cell as a date or time. With `takesStamps`, a number may be seconds or milliseconds since 1970.
CellTime timeIn(std::string_view cell, bool takesStamps);

/// How a column of dates or times becomes inputs: the time that has passed, and a point on a circle for each
/// cycle that the rows go round, so that December lies next to January.
struct DateReading {
    bool dayFirst = false;
    bool takesStamps = false;
    /// False for times of day alone.
    bool hasDate = true;
    /// In seconds. It is taken off, lest a float lose the minutes.
    double origin = 0;
    bool year = false;
    bool week = false;
    bool day = false;

    std::int64_t width() const { return 1 + 2 * (int{year} + int{week} + int{day}); }
    /// What the inputs stand for.
    Strings parts() const;
    /// Writes `width` inputs. False for a cell that is no date.
    bool write(std::string_view cell, float* inputs) const;
};

} // namespace lrlab
