#pragma once

#include "core/base/input_error.h"
#include "core/base/json_values.h"
#include "core/protocol/wire.h"

// What the encodings of requests and events share.
namespace lrlab::wire {

Json fromPiece(const FilePiece& piece);
FilePiece toPiece(const Json& json);

Json fromProbes(const Probes& probes);
Probes toProbes(const Json& json);
Json fromProbeEvent(const event::Boundary& boundary);
Json fromProbeEvent(const event::Sharpness& sharpness);
Json fromProbeEvent(const event::LossSlice& slice);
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
