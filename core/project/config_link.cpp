#include "core/project/config_link.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/schema/spec_json.h"

namespace lrlab {

ConfigLink readConfigLink(const Json& json, const std::string& path) {
    requireKeys(json, {"format", "path", "answers", "imported", "steps"}, path);
    const auto textOf = [](const Json& value, const std::string& field) {
        if (!value.is_string()) {
            refuseJson(field, "a text in quotes", value);
        }
        return value.get<std::string>();
    };
    ConfigLink link{.format = textOf(json.value("format", Json()), childPath(path, "format")),
                    .path = textOf(json.value("path", Json("")), childPath(path, "path")),
                    .isImported =
                        std::get<bool>(readValue(json.value("imported", Json(false)),
                                                 {.type = FieldType::Flag}, childPath(path, "imported")))};
    const Json answers = json.value("answers", Json::object());
    if (!answers.is_object()) {
        refuseJson(childPath(path, "answers"), "an object of texts", answers);
    }
    for (const auto& answer : answers.items()) {
        link.answers[answer.key()] =
            textOf(answer.value(), childPath(childPath(path, "answers"), answer.key()));
    }
    if (json.contains("steps")) {
        const Field field = wholeField("steps", "", "", {}, Bounds::between(1, limits::scheduleSteps));
        const Value steps = readValue(json.at("steps"), field, childPath(path, "steps"));
        checkValue(field, steps, childPath(path, "steps"));
        link.steps = static_cast<Step>(std::get<double>(steps));
    }
    return link;
}

Json writeConfigLink(const ConfigLink& link) {
    Json json{{"format", link.format}};
    if (!link.path.empty()) {
        json["path"] = link.path;
    }
    if (!link.answers.empty()) {
        json["answers"] = link.answers;
    }
    if (link.isImported) {
        json["imported"] = true;
    }
    if (link.steps) {
        json["steps"] = *link.steps;
    }
    return json;
}

} // namespace lrlab
