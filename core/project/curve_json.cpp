#include "core/project/curve_json.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/schema/spec_json.h"

namespace lrlab {
namespace {

Spec readPlainCurve(const Json& json, const std::string& path) {
    if (!json.is_number() && !json.is_object()) {
        refuseJson(path, R"(a number or a curve such as {"kind": "one_cycle", "peak": 0.01})", json);
    }
    return json.is_number() ? constantCurve(json.get<double>()) : readSpec(json, curveKinds(), path);
}

EarlierPart readEarlierPart(const Json& json, const std::string& path) {
    requireKeys(json, {"until", "steps", "curve"}, path);
    const auto count = [&](const char* key) {
        const Field field{.type = FieldType::Whole, .bounds = Bounds::between(1, limits::scheduleSteps)};
        const Value value = readValue(json.value(key, Json()), field, childPath(path, key));
        checkValue(field, value, childPath(path, key));
        return static_cast<Step>(std::get<double>(value));
    };
    return {count("until"), count("steps"),
            readPlainCurve(json.value("curve", Json()), childPath(path, "curve"))};
}

} // namespace

Spec readCurve(const Json& json, const std::string& path) {
    if (!json.contains("past")) {
        return readPlainCurve(json, path);
    }
    const Json& parts = json.at("past");
    if (!parts.is_array()) {
        refuseJson(childPath(path, "past"), "a list of earlier curves, each with until, steps and curve",
                   parts);
    }
    std::vector<EarlierPart> past;
    for (const Json& part : parts) {
        past.push_back(readEarlierPart(part, itemPath(childPath(path, "past"), past.size())));
    }
    Json present = json;
    present.erase("past");
    return readPlainCurve(present, path).withPast(std::move(past));
}

Json writeCurve(const Spec& curve) {
    if (isConstant(curve) && curve.given().size() == 1) {
        return curve.number("value");
    }
    Json json = writeSpec(curve);
    for (const auto& [until, steps, earlier] : curve.past()) {
        json["past"].push_back({{"until", until}, {"steps", steps}, {"curve", writeCurve(earlier)}});
    }
    return json;
}

Spec curveOf(const Json& json) { return readSpec(json, curveKinds(), ""); }

Spec formulaCurve(const std::string& expression, double scale) {
    const Spec curve = curveOf({{"kind", "formula"}, {"expr", expression}});
    return scale == 1 ? curve : curve.with("scale", scale);
}

} // namespace lrlab
