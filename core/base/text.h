#pragma once

#include "core/base/numbers.h"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lrlab {

using Strings = std::vector<std::string>;

/// Joins text and numbers; doubles are written exactly.
template <class... Parts> std::string cat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>) {
            text += exact(part);
        } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

std::string_view trim(std::string_view text);
std::string replaceAll(std::string text, std::string_view from, std::string_view to);
std::string join(const Strings& parts, std::string_view separator);

/// The trimmed, non-empty pieces between any of the `separators`.
Strings split(std::string_view text, std::string_view separators);

/// The first few items, and how many more there are: `a, b and c`.
std::string listed(Strings items);

/// A count with its noun: `1 step`, `1,874 steps`.
std::string counted(std::int64_t count, std::string_view noun);

/// A user's text for a message: in quotes, on one line, and cut short when long.
std::string quote(std::string_view text);

/// Says that `given` is no known `what`, and offers the nearest of `known`.
std::string unknownName(std::string_view what, std::string_view given, const Strings& known);

} // namespace lrlab
