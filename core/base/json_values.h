#pragma once

#include "core/base/json.h"
#include "core/base/numbers.h"

#include <cmath>
#include <limits>

// Numbers in the JSON that lrlab writes for itself: messages, descriptions and kept runs.
namespace lrlab::wire {

/// JSON has no NaN or infinity, so they travel as the strings `nan`, `inf` and `-inf`.
inline Json fromNumber(double value) { return std::isfinite(value) ? Json(value) : Json(exact(value)); }

inline double toNumber(const Json& json) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (json.is_string()) {
        for (const double special : {std::nan(""), infinity, -infinity}) {
            if (json.get_ref<const std::string&>() == exact(special)) {
                return special;
            }
        }
    }
    return json.get<double>();
}

inline Json fromNumbers(const std::vector<double>& values) {
    Json list = Json::array();
    for (const double value : values) {
        list.push_back(fromNumber(value));
    }
    return list;
}

inline std::vector<double> toNumbers(const Json& list) {
    std::vector<double> values;
    for (const Json& item : list.get_ref<const Json::array_t&>()) {
        values.push_back(toNumber(item));
    }
    return values;
}

/// A whole number from `low` to `high`.
inline std::int64_t whole(const Json& object, const char* key, std::int64_t low = 0,
                          std::int64_t high = std::numeric_limits<std::int64_t>::max()) {
    const Json& json = object.at(key);
    if (!json.is_number_integer() || json.get<std::int64_t>() < low || json.get<std::int64_t>() > high) {
        refuseJson(key, cat("a whole number from ", low, " to ", high), json);
    }
    return json.get<std::int64_t>();
}

} // namespace lrlab::wire
