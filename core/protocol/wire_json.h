#pragma once

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/protocol/wire.h"

#include <cmath>

// What the encodings of requests and events share.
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

inline Json fromNumbers(const Numbers& values) {
    Json list = Json::array();
    for (const double value : values) {
        list.push_back(fromNumber(value));
    }
    return list;
}

inline Numbers toNumbers(const Json& list) {
    Numbers values;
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

std::string toBase64(const std::string& bytes);
std::string fromBase64(const std::string& text);

Json fromPiece(const FilePiece& piece);
FilePiece toPiece(const Json& json);

Json fromDescription(const Description& description);
Description toDescription(const Json& json);

Json fromProbes(const Probes& probes);
Probes toProbes(const Json& json);
Json toJson(const event::Boundary& boundary);
Json toJson(const event::Sharpness& sharpness);
Json toJson(const event::LossSlice& slice);
/// Empty for another type.
std::optional<Event> toProbeEvent(const std::string& type, const Json& json);

/// Parses the line and gives it, with its type, to `read`. Every fault becomes a ProtocolError.
template <class Read> auto decode(std::string_view line, const Read& read) {
    RunId run = 0;
    try {
        const Json json = parseJson(line);
        const Json& about =
            json.contains("runs") && !json.at("runs").empty() ? json.at("runs").front() : json;
        run = about.contains("run") ? whole(about, "run") : 0;
        return read(json.at("type").get<std::string>(), json);
    } catch (const InputError& error) {
        throw ProtocolError(cat("cannot read the message ", quote(line), ": ", error.what()), run);
    } catch (const Json::exception& error) {
        const std::string_view detail = error.what();
        throw ProtocolError(
            cat("cannot read the message ", quote(line), ":", detail.substr(detail.find(']') + 1)), run);
    }
}

} // namespace lrlab::wire
