#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as text. Nothing here reads the locale.
namespace lrlab {

/// The shortest text that reads back as the same double; `nan`, `inf` and `-inf` otherwise.
std::string exact(double value);

/// The shortest text with no exponent that reads back as the same double.
std::string exactDecimal(double value);

/// As people write rates, to at most `digits` significant digits: `3e-4`, `0.05`, `64`.
std::string brief(double value, int digits = 3);

/// With a fixed number of decimals.
std::string fixed(double value, int decimals);

/// With commas between thousands: `52,320`.
std::string grouped(std::int64_t value);

/// A size such as `1.5 GB`.
std::string byteSize(double bytes);

/// A time such as `0.4 s`, `3 min 20 s` or `2 h 5 min`.
std::string timeSpan(double seconds);

/// The nearest double with `digits` significant decimal digits.
double roundToDigits(double value, int digits);

/// Whether a float holds it exactly.
bool isSinglePrecision(double value);

/// For such a number, the one with the fewest digits that gives the same float: 0.001 for 0.0010000000475.
double withoutWidening(double value);

/// Reads a finite number as typed. A decimal comma is taken unless it could separate thousands.
std::optional<double> parseNumber(std::string_view text);

} // namespace lrlab
