#include "core/base/numbers.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace lrlab {
namespace {

template <class... Format> std::string print(double value, Format... format) {
    if (std::isnan(value)) {
        return "nan";
    }
    std::array<char, 400> buffer; // the longest double without an exponent has 327 characters
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

bool couldSeparateThousands(const std::string& text, std::size_t comma) {
    const std::string_view before = std::string_view(text).substr(0, comma);
    return text.size() - comma == 4 && text.find_first_of("eE") == std::string::npos &&
           before.find_first_not_of("-0") != std::string_view::npos;
}

} // namespace

std::string exact(double value) { return print(value); }

std::string exactDecimal(double value) { return print(value, std::chars_format::fixed); }

std::string brief(double value, int digits) {
    const double rounded = roundToDigits(value, digits);
    const double size = std::abs(rounded);
    if (!std::isfinite(size) || size == 0 || (size >= 0.01 && size < 1e6)) {
        return exactDecimal(rounded);
    }
    const std::string text = print(rounded, std::chars_format::scientific);
    const std::size_t mark = text.find('e');
    return text.substr(0, mark + 1) + std::to_string(std::stoi(text.substr(mark + 1)));
}

std::string fixed(double value, int decimals) { return print(value, std::chars_format::fixed, decimals); }

std::string grouped(std::int64_t value) {
    std::string text = std::to_string(value);
    const std::size_t sign = value < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > sign + 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

std::string byteSize(double bytes) {
    for (const char* unit : {" bytes", " kB", " MB", " GB"}) {
        if (bytes < 1000) {
            return brief(bytes) + unit;
        }
        bytes /= 1000;
    }
    return brief(bytes) + " TB";
}

std::string timeSpan(double seconds) {
    if (seconds < 0.0995) {
        return cat(std::max(std::llround(1000 * seconds), 1LL), " ms");
    }
    if (seconds < 9.95) {
        return fixed(seconds, 1) + " s";
    }
    const auto whole = std::llround(seconds);
    if (whole < 60) {
        return cat(whole, " s");
    }
    return whole < 3600 ? cat(whole / 60, " min ", whole % 60, " s")
                        : cat(whole / 3600, " h ", whole % 3600 / 60, " min");
}

double roundToDigits(double value, int digits) {
    if (!std::isfinite(value)) {
        return value;
    }
    const std::string text = print(value, std::chars_format::scientific, digits - 1);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

bool isSinglePrecision(double value) {
    return std::abs(value) <= std::numeric_limits<float>::max() && value == static_cast<float>(value);
}

double withoutWidening(double value) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), static_cast<float>(value)).ptr;
    std::from_chars(text.data(), end, value);
    return value;
}

std::optional<double> parseNumber(std::string_view text) {
    std::string plain = replaceAll(std::string(trim(text)), "−", "-");
    if (plain.starts_with('+')) {
        plain.erase(0, 1);
    }
    if (const std::size_t comma = plain.find(','); comma != std::string::npos) {
        if (couldSeparateThousands(plain, comma)) {
            return std::nullopt;
        }
        plain[comma] = '.';
    }
    double value = 0;
    const char* end = plain.data() + plain.size();
    const auto read = std::from_chars(plain.data(), end, value);
    if (read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

} // namespace lrlab
