#pragma once

#include "core/base/text.h"
#include "core/schema/duration.h"

#include <limits>
#include <variant>

namespace lrlab {

using Numbers = std::vector<double>;
using Value = std::variant<bool, double, std::string, Numbers, Duration>;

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

    bool holds(double value) const;
    /// Words that follow "a number", such as ` at least 0 and below 1`.
    std::string words() const;
};

enum class FieldType : std::uint8_t { Number, Whole, Flag, Choice, Text, Path, Numbers, Wholes, Duration };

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
    /// Of a number, or of each number in a list.
    Bounds bounds;
    std::size_t fewestItems = 0;
    std::size_t mostItems = std::numeric_limits<std::size_t>::max();
    Strings choices;
    /// In the units of its curve's values, so it scales with the peak.
    bool isLevel = false;
    ShownAs shownAs = ShownAs::Itself;
    /// What a form shows when the field is empty.
    std::string placeholder;
    /// Forms keep it behind "More settings".
    bool advanced = false;
};

/// What the field takes, as it follows the word "expected".
std::string expectation(const Field& field);

/// Throws an InputError at `path` unless the field allows the value.
void checkValue(const Field& field, const Value& value, const std::string& path);

} // namespace lrlab
