#include "core/data/inspection.h"
#include "core/models/description_json.h"
#include "core/protocol/wire_json.h"

namespace lrlab {
namespace {

using wire::fromNumber;
using wire::toNumber;
using wire::whole;

Json toJson(const event::Hello& hello) {
    return {{"type", "hello"},
            {"protocol", hello.protocol},
            {"engine", hello.engine},
            {"device", hello.device},
            {"device_name", hello.deviceName},
            {"device_note", hello.deviceNote},
            {"capabilities", hello.capabilities},
            {"lanes", hello.runsAtOnce},
            {"memory", hello.memory}};
}

Json toJson(const event::Described& described) {
    Json json{{"type", "described"}, {"run", described.run}};
    json.update(wire::fromDescription(described.description));
    return json;
}

Json toJson(const event::Inspected& inspected) {
    return {
        {"type", "inspected"}, {"run", inspected.run}, {"data", inspectionJson(*inspected.inspection, true)}};
}

Json toJson(const event::Loading& loading) {
    return {{"type", "loading"}, {"run", loading.run}, {"share", loading.share}};
}

Json toJson(const event::Inexact& inexact) {
    return {{"type", "inexact"}, {"run", inexact.run}, {"reason", inexact.reason}};
}

Json toJson(const event::Moved&) { throw std::logic_error("a move is not sent between processes"); }

Json toJson(const event::Metrics& metrics) {
    Json json{{"type", "metrics"},
              {"run", metrics.run},
              {"first", metrics.first},
              {"seconds", metrics.seconds},
              {"loss", wire::fromNumbers(metrics.loss)}};
    for (const auto& [name, values] : metrics.extras) {
        json["extras"][name] = wire::fromNumbers(values);
    }
    return json;
}

Json toJson(const event::Validation& validation) {
    Json json{{"type", "validation"},
              {"run", validation.run},
              {"step", validation.step},
              {"loss", fromNumber(validation.loss)},
              {"accuracy", fromNumber(validation.accuracy)}};
    for (const auto& [name, value] : validation.extras) {
        json["extras"][name] = fromNumber(value);
    }
    return json;
}

Json toJson(const event::Validating& validating) {
    return {{"type", "validating"},
            {"run", validating.run},
            {"share", validating.share},
            {"seconds", validating.seconds}};
}

Json toJson(const event::Statistics& statistics) {
    Json json{{"type", "statistics"}, {"run", statistics.run}, {"samples", Json::array()}};
    for (const GroupSample& sample : statistics.samples) {
        json["samples"].push_back({{"step", sample.step},
                                   {"group", sample.group},
                                   {"grad_norm", fromNumber(sample.gradientNorm)},
                                   {"update_ratio", fromNumber(sample.updateRatio)},
                                   {"step_size", fromNumber(sample.stepSize)}});
        if (!std::isnan(sample.chosenRate)) {
            json["samples"].back()["chosen_lr"] = fromNumber(sample.chosenRate);
        }
    }
    return json;
}

Json toJson(const event::Boundary& boundary) { return wire::fromProbeEvent(boundary); }

Json toJson(const event::Sharpness& sharpness) { return wire::fromProbeEvent(sharpness); }

Json toJson(const event::LossSlice& slice) { return wire::fromProbeEvent(slice); }

Json toJson(const FilePiece& piece) { return wire::fromPiece(piece); }

Json toJson(const event::Kept& kept) { return {{"type", "kept"}, {"run", kept.run}, {"step", kept.step}}; }

Json toJson(const event::Held& held) { return {{"type", "held"}, {"run", held.run}}; }

Json toJson(const event::SnapshotSent& sent) {
    return {{"type", "snapshot_sent"}, {"run", sent.run}, {"step", sent.step}};
}

Json toJson(const event::Notice& notice) { return {{"type", "notice"}, {"message", notice.message}}; }

Json toJson(const event::Ended& ended) {
    Json json{{"type", "ended"},
              {"run", ended.run},
              {"status", statusName(ended.status)},
              {"seconds", ended.seconds}};
    for (const auto& [name, value] : ended.extras) {
        json["extras"][name] = fromNumber(value);
    }
    return json;
}

Json toJson(const event::Failed& failed) {
    Json json{{"type", "failed"},
              {"run", failed.run},
              {"message", failed.message},
              {"field", failed.field},
              {"bad_input", failed.badInput}};
    if (!failed.traceback.empty()) {
        json["traceback"] = failed.traceback;
    }
    return json;
}

event::Hello toHello(const Json& json) {
    if (const std::int64_t version = whole(json, "protocol"); version != protocolVersion) {
        throw ProtocolError(cat("it speaks protocol ", version, " and this lrlab speaks ", protocolVersion));
    }
    const auto device = json.at("device").get<std::string>();
    return {protocolVersion,
            json.value("engine", ""),
            device,
            json.value("device_name", device),
            json.value("device_note", ""),
            json.value("capabilities", Strings()),
            json.contains("lanes") ? whole(json, "lanes", 1, 4096) : 1,
            json.value("memory", 0.0)};
}

event::Statistics toStatistics(const Json& json) {
    event::Statistics statistics{whole(json, "run"), {}};
    for (const Json& sample : json.at("samples")) {
        const auto ifGiven = [&](const char* key) {
            return sample.contains(key) ? toNumber(sample.at(key)) : std::nan("");
        };
        statistics.samples.push_back({whole(sample, "step"), static_cast<std::size_t>(whole(sample, "group")),
                                      toNumber(sample.at("grad_norm")), toNumber(sample.at("update_ratio")),
                                      ifGiven("step_size"), ifGiven("chosen_lr")});
    }
    return statistics;
}

template <class Read> auto readExtras(const Json& json, const Read& read) {
    std::map<std::string, decltype(read(json))> extras;
    if (json.contains("extras")) {
        for (const auto& [name, value] : json.at("extras").get_ref<const Json::object_t&>()) {
            extras[name] = read(value);
        }
    }
    return extras;
}

event::Ended toEnded(const Json& json) {
    for (const RunStatus status : {RunStatus::Finished, RunStatus::Diverged, RunStatus::Stopped}) {
        if (json.at("status") == statusName(status)) {
            return {whole(json, "run"), status, json.value("seconds", 0.0), readExtras(json, toNumber)};
        }
    }
    refuseJson("status", "finished, diverged or stopped", json.at("status"));
}

std::optional<Event> toEvent(const std::string& type, const Json& json) {
    if (type == "metrics") {
        return event::Metrics{whole(json, "run"), whole(json, "first"), wire::toNumbers(json.at("loss")),
                              readExtras(json, wire::toNumbers), json.value("seconds", 0.0)};
    }
    if (type == "validation") {
        return event::Validation{whole(json, "run"), whole(json, "step"), toNumber(json.at("loss")),
                                 toNumber(json.at("accuracy")), readExtras(json, toNumber)};
    }
    if (type == "validating") {
        return event::Validating{whole(json, "run"), std::clamp(json.at("share").get<double>(), 0.0, 1.0),
                                 json.value("seconds", 0.0)};
    }
    if (type == "file") {
        return wire::toPiece(json);
    }
    if (type == "statistics") {
        return toStatistics(json);
    }
    if (type == "kept") {
        return event::Kept{whole(json, "run"), whole(json, "step", 1)};
    }
    if (type == "held") {
        return event::Held{whole(json, "run")};
    }
    if (type == "snapshot_sent") {
        return event::SnapshotSent{whole(json, "run"), whole(json, "step")};
    }
    if (type == "notice") {
        return event::Notice{json.at("message").get<std::string>()};
    }
    if (type == "failed") {
        return event::Failed{whole(json, "run"), json.at("message").get<std::string>(),
                             json.value("field", ""), json.value("bad_input", false),
                             json.value("traceback", "")};
    }
    if (type == "hello") {
        return toHello(json);
    }
    if (type == "described") {
        return event::Described{whole(json, "run"), wire::toDescription(json)};
    }
    if (type == "inspected") {
        return event::Inspected{whole(json, "run"),
                                std::make_shared<Inspection>(parseInspection(json.at("data")))};
    }
    if (type == "loading") {
        return event::Loading{whole(json, "run"), std::clamp(json.at("share").get<double>(), 0.0, 1.0)};
    }
    if (type == "inexact") {
        return event::Inexact{whole(json, "run"), json.at("reason").get<std::string>()};
    }
    if (type == "ended") {
        return toEnded(json);
    }
    return wire::toProbeEvent(type, json);
}

} // namespace

std::string encode(const Event& event) {
    return jsonLine(std::visit([](const auto& message) { return toJson(message); }, event)) + '\n';
}

std::optional<Event> decodeEvent(std::string_view line) { return wire::decode(line, toEvent); }

} // namespace lrlab
