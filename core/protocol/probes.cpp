// Probes on the wire: what a run asks for, and the events that answer.
#include "core/base/base64.h"
#include "core/protocol/wire_json.h"

namespace lrlab::wire {
namespace {

constexpr std::int64_t longestSide = 256;

Json fromRegion(const Region& region) {
    return fromNumbers({region.low.x, region.low.y, region.high.x, region.high.y});
}

Numbers numbersOf(const Json& json, const char* key, std::int64_t count) {
    Numbers values = toNumbers(json.at(key));
    if (std::ssize(values) != count) {
        throw InputError(key, cat("expected ", counted(count, "number"), ", got ", values.size()));
    }
    return values;
}

Region regionOf(const Json& json) {
    const Numbers edges = numbersOf(json, "region", 4);
    const Region region{{edges[0], edges[1]}, {edges[2], edges[3]}};
    if (!region.size().isFinite() || region.size().x <= 0 || region.size().y <= 0) {
        refuseJson("region", "a lower left and an upper right corner", json.at("region"));
    }
    return region;
}

event::Boundary toBoundary(const Json& json) {
    event::Boundary boundary{whole(json, "run"),
                             whole(json, "step"),
                             regionOf(json),
                             whole(json, "side", 2, longestSide),
                             whole(json, "classes", 1, 4096),
                             fromBase64(json.at("shares").get<std::string>()),
                             toNumbers(json.value("examples", Json::array()))};
    if (const std::int64_t size = boundary.side * boundary.side * boundary.classes;
        std::ssize(boundary.shares) != size) {
        throw InputError("shares", cat("expected ", counted(size, "byte"), ", got ", boundary.shares.size()));
    }
    return boundary;
}

event::LossSlice toSlice(const Json& json) {
    const auto points = static_cast<std::int64_t>(std::max<std::size_t>(1, json.at("steps").size()));
    const std::int64_t side = whole(json, "side", 2, longestSide);
    const Numbers explained = numbersOf(json, "explained", 2);
    return {whole(json, "run"),
            numbersOf(json, "steps", points),
            numbersOf(json, "across", points),
            numbersOf(json, "up", points),
            {explained[0], explained[1]},
            regionOf(json),
            side,
            numbersOf(json, "loss", side * side)};
}

} // namespace

Json fromProbes(const Probes& probes) {
    return {{"every", probes.every},
            {"rows", probes.rows},
            {"boundary", probes.boundarySide},
            {"slice", probes.sliceSide},
            {"sharpness", probes.sharpness}};
}

Probes toProbes(const Json& json) {
    const auto side = [&](const char* key) {
        return json.value(key, Json(0)) == 0 ? 0 : whole(json, key, 2, longestSide);
    };
    return {whole(json, "every", 1, limits::runSteps), json.contains("rows") ? whole(json, "rows") : 0,
            side("boundary"), side("slice"), json.value("sharpness", false)};
}

Json fromProbeEvent(const event::Boundary& boundary) {
    return {{"type", "boundary"},
            {"run", boundary.run},
            {"step", boundary.step},
            {"region", fromRegion(boundary.region)},
            {"side", boundary.side},
            {"classes", boundary.classes},
            {"shares", toBase64(boundary.shares)},
            {"examples", fromNumbers(boundary.examples)}};
}

Json fromProbeEvent(const event::Sharpness& sharpness) {
    return {{"type", "sharpness"},
            {"run", sharpness.run},
            {"step", sharpness.step},
            {"value", fromNumber(sharpness.value)}};
}

Json fromProbeEvent(const event::LossSlice& slice) {
    return {{"type", "slice"},
            {"run", slice.run},
            {"steps", fromNumbers(slice.steps)},
            {"across", fromNumbers(slice.across)},
            {"up", fromNumbers(slice.up)},
            {"explained", fromNumbers({slice.explained.x, slice.explained.y})},
            {"region", fromRegion(slice.region)},
            {"side", slice.side},
            {"loss", fromNumbers(slice.loss)}};
}

std::optional<Event> toProbeEvent(const std::string& type, const Json& json) {
    if (type == "boundary") {
        return toBoundary(json);
    }
    if (type == "sharpness") {
        return event::Sharpness{whole(json, "run"), whole(json, "step"), toNumber(json.at("value"))};
    }
    if (type == "slice") {
        return toSlice(json);
    }
    return std::nullopt;
}

} // namespace lrlab::wire
