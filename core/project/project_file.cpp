#include "core/project/project_file.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/json_values.h"
#include "core/base/text_decoder.h"
#include "core/data/first_reading.h"
#include "core/models/description_json.h"
#include "core/models/model_kind.h"
#include "core/project/curve_json.h"
#include "core/schema/spec_json.h"

#include <utility>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

Strings withChannelKeys(Strings keys) {
    for (const Channel channel : allChannels) {
        keys.emplace_back(channelName(channel));
    }
    return keys;
}

ChannelCurves readCurves(const Json& owner, const std::string& ownerPath) {
    ChannelCurves curves;
    for (const Channel channel : allChannels) {
        if (const char* key = channelName(channel); owner.contains(key)) {
            curves[channel] = readCurve(owner.at(key), childPath(ownerPath, key));
        }
    }
    return curves;
}

void writeCurves(const ChannelCurves& curves, Json& owner) {
    for (const Channel channel : allChannels) {
        if (const auto& curve = curves[channel]) {
            owner[channelName(channel)] = writeCurve(*curve);
        }
    }
}

Optimizers readOptimizers(const Json& json, const std::string& path) {
    if (!json.is_array()) {
        return {readSpec(json, optimizerKinds(), path)};
    }
    if (json.empty()) {
        throw InputError(path, "expected at least one optimizer, got an empty list");
    }
    Optimizers optimizers;
    for (const Json& item : json) {
        optimizers.push_back(readSpec(item, optimizerKinds(), itemPath(path, optimizers.size())));
    }
    return optimizers;
}

Json writeOptimizers(const Optimizers& optimizers) {
    Json list = Json::array();
    for (const Spec& optimizer : optimizers) {
        list.push_back(writeSpec(optimizer));
    }
    return list.size() == 1 ? list.front() : list;
}

const Json& required(const Json& object, const char* key, const std::string& path, const char* expected) {
    if (!object.contains(key)) {
        throw InputError(childPath(path, key), cat("missing; expected ", expected));
    }
    return object.at(key);
}

Strings readPatterns(const Json& group, const std::string& groupPath) {
    constexpr const char* expected = R"(a list of patterns such as ["fc1.*"])";
    const Json& list = required(group, "match", groupPath, expected);
    const std::string path = childPath(groupPath, "match");
    if (!list.is_array()) {
        refuseJson(path, expected, list);
    }
    Strings patterns;
    for (const Json& pattern : list) {
        if (!pattern.is_string()) {
            refuseJson(itemPath(path, patterns.size()), "a pattern in quotes", pattern);
        }
        patterns.push_back(pattern.get<std::string>());
    }
    return patterns;
}

Group readGroup(const Json& json, const std::string& path) {
    requireKeys(json,
                withChannelKeys({"name", "match", "optimizer", "lr_scale", "depth", "frozen", "spare_norms"}),
                path);
    const Json& name = required(json, "name", path, "a name in quotes");
    if (!name.is_string()) {
        refuseJson(childPath(path, "name"), "a name in quotes", name);
    }
    Group group{
        .name = name.get<std::string>(), .match = readPatterns(json, path), .curves = readCurves(json, path)};
    if (json.contains("optimizer")) {
        group.optimizers = readOptimizers(json.at("optimizer"), childPath(path, "optimizer"));
    }
    if (json.contains("lr_scale")) {
        group.lrScale = std::get<double>(readValue(json.at("lr_scale"), {}, childPath(path, "lr_scale")));
    }
    if (json.contains("depth")) {
        group.depth = static_cast<Step>(
            std::get<double>(readValue(json.at("depth"), depthField(), childPath(path, "depth"))));
    }
    if (json.contains("spare_norms")) {
        group.sparesNorms = std::get<bool>(
            readValue(json.at("spare_norms"), {.type = FieldType::Flag}, childPath(path, "spare_norms")));
    }
    const Json frozen = json.value("frozen", Json(false));
    group.frozen = !frozen.is_boolean() || frozen.get<bool>();
    if (!frozen.is_boolean()) {
        try {
            group.thaw = std::get<Duration>(readValue(frozen, {.type = FieldType::Duration}, ""));
        } catch (const InputError&) {
            refuseJson(childPath(path, "frozen"), "true, false or the step at which the group thaws", frozen);
        }
    }
    return group;
}

Json writeGroup(const Group& group) {
    Json json{{"name", group.name}, {"match", group.match}};
    if (!group.optimizers.empty()) {
        json["optimizer"] = writeOptimizers(group.optimizers);
    }
    writeCurves(group.curves, json);
    if (group.lrScale != 1) {
        json["lr_scale"] = group.lrScale;
    }
    if (group.depth != 0) {
        json["depth"] = group.depth;
    }
    if (group.sparesNorms) {
        json["spare_norms"] = *group.sparesNorms;
    }
    if (group.frozen) {
        json["frozen"] = group.thaw ? writeValue({}, *group.thaw) : Json(true);
    }
    return json;
}

Recipe readRecipe(const Json& json, const std::string& path) {
    Recipe recipe{Project().optimizers, readCurves(json, path), {}};
    if (json.contains("optimizer")) {
        recipe.optimizers = readOptimizers(json.at("optimizer"), childPath(path, "optimizer"));
    }
    const std::string groups = childPath(path, "groups");
    if (json.contains("groups") && !json.at("groups").is_array()) {
        refuseJson(groups, "a list of groups", json.at("groups"));
    }
    for (const Json& group : json.value("groups", Json::array())) {
        recipe.groups.push_back(readGroup(group, itemPath(groups, recipe.groups.size())));
    }
    return recipe;
}

Racer readRacer(const Json& json, const std::string& path) {
    const bool leads = json.contains("lead");
    requireKeys(json,
                leads ? Strings{"name", "lead"} : withChannelKeys({"name", "lead", "optimizer", "groups"}),
                path);
    if (leads && json.at("lead") != true) {
        refuseJson(childPath(path, "lead"), "true, for the racer that is the project's own design",
                   json.at("lead"));
    }
    const Json name = json.value("name", Json(""));
    if (!name.is_string()) {
        refuseJson(childPath(path, "name"), "a name in quotes", name);
    }
    return {name.get<std::string>(), leads ? std::nullopt : std::optional(readRecipe(json, path))};
}

std::vector<Racer> readRace(const Json& list) {
    if (!list.is_array()) {
        refuseJson("race", "a list of racers", list);
    }
    std::vector<Racer> race;
    bool hasLead = false;
    for (const Json& json : list) {
        const std::string path = itemPath("race", race.size());
        race.push_back(readRacer(json, path));
        if (!race.back().recipe && std::exchange(hasLead, true)) {
            throw InputError(path + ".lead", "an earlier racer is the lead already");
        }
    }
    if (!hasLead) {
        race.emplace_back();
    }
    return race;
}

Json writeRacer(const Racer& racer) {
    Json json = racer.name.empty() ? Json::object() : Json{{"name", racer.name}};
    if (!racer.recipe) {
        json["lead"] = true;
        return json;
    }
    json["optimizer"] = writeOptimizers(racer.recipe->optimizers);
    writeCurves(racer.recipe->curves, json);
    for (const Group& group : racer.recipe->groups) {
        json["groups"].push_back(writeGroup(group));
    }
    return json;
}

Duration readLength(const Json& json) {
    const bool inEpochs = json.contains("epochs");
    if (inEpochs == json.contains("steps")) {
        throw InputError("steps",
                         inEpochs ? "give steps or epochs, not both" : "missing; give steps or epochs");
    }
    const char* key = inEpochs ? "epochs" : "steps";
    const Json& amount = json.at(key);
    const auto unit = inEpochs ? Duration::Unit::Epochs : Duration::Unit::Steps;
    const auto length = amount.is_number() ? Duration::of(amount.get<double>(), unit) : std::nullopt;
    if (!length) {
        refuseJson(
            key, inEpochs ? "a number above 0" : "a whole number from 1 to " + grouped(limits::scheduleSteps),
            amount);
    }
    return *length;
}

void checkFormat(const Json& json) {
    if (!json.is_object()) {
        refuseJson("", "a project, which is an object in braces", json);
    }
    requireFormat(json, "lrlab", projectFormat, "an lrlab project");
}

Description readDescription(const Json& json) {
    try {
        return under("described", [&] { return wire::toDescription(json); });
    } catch (const Json::exception&) {
        throw InputError("described", "is damaged; remove it, and lrlab finds it out again");
    }
}

Project readRoot(const Json& json) {
    checkFormat(json);
    Strings keys = withChannelKeys(
        {"lrlab", "data", "model", "steps", "epochs", "optimizer", "groups", "race", "described", "config"});
    for (const Field& field : settingsKind().fields) {
        keys.push_back(field.name);
    }
    requireKeys(json, keys, "");
    Project project{.length = readLength(json), .settings = readFields(json, settingsKind(), "")};
    if (json.contains("data")) {
        project.data = readSpec(json.at("data"), dataSources(), "data", "source");
    }
    if (json.contains("model")) {
        project.model = readSpec(json.at("model"), modelKinds(), "model");
    }
    project = withRecipe(std::move(project), readRecipe(json, ""));
    project.race = readRace(json.value("race", Json::array()));
    if (json.contains("described")) {
        project.described = readDescription(json.at("described"));
    }
    if (json.contains("config")) {
        project.config = readConfigLink(json.at("config"), "config");
    }
    return project;
}

/// JSON on one line, spaced as a person would write it.
std::string spaced(const Json& json) {
    if (!json.is_structured()) {
        return jsonLine(json);
    }
    Strings items;
    for (const auto& item : json.items()) {
        items.push_back((json.is_object() ? jsonLine(item.key()) + ": " : "") + spaced(item.value()));
    }
    return json.is_object() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
}

/// Whether the file says how a stored run or map was made, by a lrlab that did not yet record its classes.
bool isOfFirstFormatRun(const Project& project, const fs::path& file) {
    if (!project.data || !project.described || !project.described->data.outputsEdition.empty() ||
        (file.filename() != "project.json" && file.filename() != "design.json")) {
        return false;
    }
    std::error_code unreadable;
    const fs::path folder = file.parent_path();
    const auto has = [&](const char* name) { return fs::exists(folder / name, unreadable); };
    // A user's own project may have a table of either name beside it, among other things.
    const auto entries = std::distance(fs::directory_iterator(folder, unreadable), {});
    return ((has("metrics.csv") || has("sweep.csv")) && entries == 2) ||
           (has("metrics.csv") &&
            (has("run.json") || has("checkpoint.safetensors") || has("weights.safetensors")));
}

} // namespace

ProjectFile parseProject(std::string_view bytes) {
    const std::string text = decodeText(bytes);
    if (trim(text).empty()) {
        throw InputError("", "the file is empty");
    }
    return {readRoot(parseJson(text)), !Json::accept(text)};
}

ProjectFile readProject(const fs::path& path) {
    ProjectFile file = parseProject(readFile(path, limits::projectBytes));
    Project& project = file.project;
    project.folder = realFileOf(path).parent_path();
    if (isOfFirstFormatRun(project, realFileOf(path))) {
        project.data = withFirstReading(*project.data);
    }
    return file;
}

std::string projectText(const Project& project) {
    Json json{{"lrlab", projectFormat}};
    if (project.data) {
        json["data"] = writeSpec(*project.data, "source");
    }
    if (project.model) {
        json["model"] = writeSpec(*project.model);
    }
    const double length = project.length.amount();
    const auto wholeLength = static_cast<Step>(length);
    json[lengthKey(project)] = static_cast<double>(wholeLength) == length ? Json(wholeLength) : Json(length);
    writeFields(project.settings, json);
    json["optimizer"] = writeOptimizers(project.optimizers);
    writeCurves(project.curves, json);

    Strings lines;
    for (const auto& item : json.items()) {
        lines.push_back(cat("  \"", item.key(), "\": ", spaced(item.value())));
    }
    const auto addList = [&](const char* key, const auto& items, const auto& write) {
        Strings rows;
        for (const auto& item : items) {
            rows.push_back("    " + spaced(write(item)));
        }
        lines.push_back(cat("  \"", key, "\": [\n", join(rows, ",\n"), "\n  ]"));
    };
    if (!project.groups.empty()) {
        addList("groups", project.groups, writeGroup);
    }
    if (project.race != Project().race) {
        addList("race", project.race, writeRacer);
    }
    if (project.config) {
        lines.push_back("  \"config\": " + spaced(writeConfigLink(*project.config)));
    }
    if (project.described && project.described->isKnown()) {
        lines.push_back("  \"described\": " + spaced(wire::fromDescription(*project.described)));
    }
    return cat("{\n", join(lines, ",\n"), "\n}\n");
}

void writeProject(const Project& project, const fs::path& path) {
    writeFile(path, projectText(relocated(project, realFileOf(path).parent_path())));
}

} // namespace lrlab
