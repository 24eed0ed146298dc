#pragma once

#include "core/base/text.h"
#include "core/schema/duration.h"

#include <cmath>
#include <limits>
#include <variant>

namespace lrlab {

using Numbers = std::vector<double>;

/// A corner of a curve, and the shape in which the curve goes on to the next.
struct Point {
    Duration at;
    double value = 0;
    std::string shape = "linear";

    bool operator==(const Point&) const = default;
};
using Points = std::vector<Point>;

using Value = std::variant<bool, double, std::string, Numbers, Duration, Durations, Points, Strings>;

/// The finite numbers that a field or a channel allows.
struct Bounds {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    bool lowExcluded = false;
    bool highExcluded = false;

    static Bounds atLeast(double low) { return {.low = low}; }
    static Bounds above(double low) { return {.low = low, .lowExcluded = true}; }
    static Bounds between(double low, double high) { return {.low = low, .high = high}; }
    /// [0, 1)
    static Bounds fraction() { return {.low = 0, .high = 1, .highExcluded = true}; }

    bool holds(double value) const {
        return std::isfinite(value) && (lowExcluded ? value > low : value >= low) &&
               (highExcluded ? value < high : value <= high);
    }
    /// Words that follow "a number", such as ` at least 0 and below 1`.
    std::string words() const;
};

enum class FieldType : std::uint8_t {
    Number,
    Whole,
    Flag,
    Choice,
    Text,
    Path,
    Numbers,
    Wholes,
    Duration,
    Durations,
    Points,
    Texts
};

/// How a form shows a number that people think of in other terms than the file's.
enum class ShownAs : std::uint8_t { Itself, Percent, PeakDividedByIt };

/// One setting of a registry entry. Validation, the project file and the forms all read this.
struct Field {
    std::string name;
    std::string label;
    std::string help;
    FieldType type = FieldType::Number;
    std::optional<Value> fallback;
    bool required = false;
    /// Of a number, of each number or point in a list, or of a duration once it is in steps.
    Bounds bounds;
    std::size_t fewestItems = 0;
    std::size_t mostItems = std::numeric_limits<std::size_t>::max();
    /// Of a choice, or of a point's shape.
    Strings choices;
    /// In the units of its curve's values, so it scales with the peak.
    bool isLevel = false;
    ShownAs shownAs = ShownAs::Itself;
    /// What a form shows when the field is empty.
    std::string placeholder;
    /// Forms keep it behind "More settings".
    bool advanced = false;
};

Field wholeField(const char* name, const char* label, const char* help, std::optional<Value> fallback,
                 Bounds bounds, const char* placeholder = "");

/// What the field takes, as it follows the word "expected".
std::string expectation(const Field& field);

/// The field's duration in steps. Throws an InputError at its name when that is under its bounds.
Step stepsOf(const Field& field, const Duration& duration, const Timeline& timeline);

/// Throws an InputError at `path` unless the field allows the value.
void checkValue(const Field& field, const Value& value, const std::string& path);

} // namespace lrlab
