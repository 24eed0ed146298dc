#include "core/export/registry_text.h"

#include "core/base/json.h"
#include "core/export/curve_functions.h"
#include "core/schema/spec_json.h"

#include <cmath>

namespace lrlab {
namespace {

Json fieldJson(const Field& field) {
    static const std::map<FieldType, const char*> types{
        {FieldType::Number, "number"},     {FieldType::Whole, "whole"},
        {FieldType::Flag, "flag"},         {FieldType::Choice, "choice"},
        {FieldType::Text, "text"},         {FieldType::Numbers, "numbers"},
        {FieldType::Duration, "duration"}, {FieldType::Durations, "durations"},
        {FieldType::Points, "points"}};
    Json json{{"type", types.at(field.type)}, {"expected", expectation(field)}};
    const auto addIf = [&](bool holds, const char* key, const Json& value) {
        if (holds) {
            json[key] = value;
        }
    };
    addIf(field.fallback.has_value(), "default",
          field.fallback ? writeValue(field, *field.fallback) : Json());
    addIf(field.required, "required", true);
    const Bounds& bounds = field.bounds;
    addIf(std::isfinite(bounds.low), "low", bounds.low);
    addIf(std::isfinite(bounds.high), "high", bounds.high);
    for (const auto& [excluded, bound] :
         {std::pair(bounds.lowExcluded, bounds.low), {bounds.highExcluded, bounds.high}}) {
        if (excluded) {
            json["not"].push_back(bound);
        }
    }
    addIf(field.fewestItems > 0, "fewest", field.fewestItems);
    addIf(field.mostItems < Field().mostItems, "most", field.mostItems);
    addIf(!field.choices.empty(), "choices", field.choices);
    return json;
}

/// A field to a line.
std::string fieldsText(const Kind& kind, const std::string& indent) {
    Strings lines;
    for (const Field& field : kind.fields) {
        lines.push_back(cat(indent, jsonLine(field.name), ": ", jsonLine(fieldJson(field))));
    }
    return cat("{\n", join(lines, ",\n"), "}");
}

std::string kindsText(const Registry& kinds, const std::function<Json(const Kind&)>& traitsOf) {
    Strings entries;
    for (const Kind* kind : kinds) {
        std::string traits = jsonLine(traitsOf(*kind));
        traits.pop_back();
        entries.push_back(
            cat("  ", jsonLine(kind->name), ": ", traits, R"(,"fields":)", fieldsText(*kind, "    "), "}"));
    }
    return cat("{\n", join(entries, ",\n"), "}");
}

Json curveTraits(const Kind& kind) {
    const auto& does = static_cast<const CurveKind&>(kind).does;
    return {{"stairs", pythonStairsOf(kind)},
            {"has_mirror", does.mirrored != nullptr},
            {"follows_rate", does.followsRate}};
}

Json optimizerTraits(const Kind& kind) {
    const auto& optimizer = static_cast<const OptimizerKind&>(kind);
    Json json{{"classes", Strings{optimizer.traits.torchClass, optimizer.traits.torchDecoupledClass}}};
    for (const Channel channel : allChannels) {
        if (const std::optional<double> fallback = optimizer.fallback(channel)) {
            json["channels"][channelName(channel)] = *fallback;
        }
    }
    return json;
}

} // namespace

std::string registryText() {
    return cat(R"({"curves": )", kindsText(curveKinds(), curveTraits), ",\n", R"("optimizers": )",
               kindsText(optimizerKinds(), optimizerTraits), ",\n", R"("settings": )",
               fieldsText(settingsKind(), "  "), "}\n");
}

} // namespace lrlab
