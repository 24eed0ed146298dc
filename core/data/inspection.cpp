#include "core/data/inspection.h"

#include "core/base/base64.h"
#include "core/base/json_values.h"
#include "core/data/data_file.h"

namespace lrlab {
namespace {

constexpr std::array targetWords{"classes", "numbers", "next_bytes"};
constexpr auto mostRows = static_cast<std::int64_t>(limits::wholeNumber);

Json columnJson(const ColumnReport& column) {
    Json json{
        {"name", column.name}, {"type", column.type}, {"role", column.role}, {"missing", column.missing}};
    if (column.type == "number") {
        json["mean"] = wire::fromNumber(column.mean);
        json["deviation"] = wire::fromNumber(column.deviation);
    } else if (column.type == "date") {
        json["parts"] = column.parts;
    } else {
        json["categories"] = column.categories;
    }
    json["examples"] = column.examples;
    return json;
}

ColumnReport parseColumn(const Json& json) {
    return {json.at("name").get<std::string>(),
            json.at("type").get<std::string>(),
            json.at("role").get<std::string>(),
            wire::whole(json, "missing"),
            wire::toNumber(json.value("mean", Json(0))),
            wire::toNumber(json.value("deviation", Json(0))),
            json.value("categories", std::int64_t{0}),
            json.value("examples", Strings()),
            json.value("parts", Strings())};
}

SampleImage parseSample(const Json& json) {
    SampleImage sample{json.at("label").get<std::string>(), json.at("shape").get<Shape>(),
                       fromBase64(json.at("pixels").get<std::string>())};
    const Shape& shape = sample.shape;
    if (shape.size() != 3 || (shape[0] != 1 && shape[0] != 3) || std::ranges::min(shape) < 1 ||
        valueCount(shape) != static_cast<double>(sample.pixels.size())) {
        refuseJson("shape", "the channels, height and width of the pixels", json.at("shape"));
    }
    return sample;
}

} // namespace

void writeDataInfo(const DataInfo& info, Json& object) {
    object["training_rows"] = info.trainingRows;
    object["validation_rows"] = info.validationRows;
    if (!info.input.empty()) {
        object["input"] = info.input;
        object["outputs"] = info.classes;
        object["targets"] = targetWords.at(static_cast<std::size_t>(info.targets));
    }
    for (const auto& [key, edition] : editionKeys) {
        if (!(info.*edition).empty()) {
            object[key] = info.*edition;
        }
    }
}

DataInfo readDataInfo(const Json& object) {
    DataInfo info{wire::whole(object, "training_rows", 0, mostRows),
                  wire::whole(object, "validation_rows", 0, mostRows)};
    for (const auto& [key, edition] : editionKeys) {
        info.*edition = object.value(key, "");
    }
    if (!object.contains("input")) {
        return info;
    }
    info.input = object.at("input").get<Shape>();
    if ((info.input.size() != 1 && info.input.size() != 3) || std::ranges::min(info.input) < 1 ||
        valueCount(info.input) > limits::wholeNumber) {
        refuseJson("input", "one or three sizes above 0", object.at("input"));
    }
    info.classes = wire::whole(object, "outputs", 1, mostRows);
    const auto* word = std::ranges::find(targetWords, object.at("targets").get<std::string>());
    if (word == targetWords.end()) {
        refuseJson("targets", "classes, numbers or next_bytes", object.at("targets"));
    }
    info.targets = static_cast<Targets>(word - targetWords.begin());
    return info;
}

Json inspectionJson(const Inspection& inspection, bool forProtocol) {
    const DataInfo& info = inspection.info;
    Json json{{"source", inspection.source},
              {"format", inspection.format},
              {"rows", info.trainingRows + info.validationRows}};
    writeDataInfo(info, json);
    for (const auto& [key, edition] : editionKeys) {
        if (!forProtocol) {
            json.erase(key);
        }
    }
    json["target"] = inspection.target.empty() ? Json() : Json(inspection.target);
    json["columns"] = json["classes"] = Json::array();
    for (const ColumnReport& column : inspection.columns) {
        json["columns"].push_back(columnJson(column));
    }
    for (const ClassReport& one : inspection.classes) {
        json["classes"].push_back({{"name", one.name}, {"rows", one.rows}});
    }
    for (const SampleImage& sample : inspection.samples) {
        Json& added = json["samples"].emplace_back(Json{{"label", sample.label}, {"shape", sample.shape}});
        if (forProtocol) {
            added["pixels"] = toBase64(sample.pixels);
        }
    }
    if (!inspection.excerpt.empty()) {
        json["excerpt"] = inspection.excerpt;
    }
    if (info.targets == Targets::Numbers) {
        json["scaled_target"] = inspection.scalesTarget;
    }
    if (!inspection.unreadable.empty()) {
        std::ranges::transform(inspection.unreadable, std::back_inserter(json["unreadable"]), legible);
    }
    json["notices"] = inspection.notices;
    if (!inspection.refusal.empty()) {
        json["refusal"] = inspection.refusal;
    }
    return json;
}

Inspection parseInspection(const Json& json) {
    Inspection inspection{.source = json.at("source").get<std::string>(),
                          .info = readDataInfo(json),
                          .format = json.at("format").get<Strings>(),
                          .target = json.at("target").is_null() ? "" : json.at("target").get<std::string>(),
                          .excerpt = json.value("excerpt", ""),
                          .notices = json.at("notices").get<Strings>(),
                          .refusal = json.value("refusal", ""),
                          .scalesTarget = json.value("scaled_target", false),
                          .unreadable = json.value("unreadable", Strings())};
    for (const Json& column : json.at("columns")) {
        inspection.columns.push_back(parseColumn(column));
    }
    for (const Json& one : json.at("classes")) {
        inspection.classes.push_back({one.at("name").get<std::string>(), wire::whole(one, "rows")});
    }
    for (const Json& sample : json.value("samples", Json::array())) {
        inspection.samples.push_back(parseSample(sample));
    }
    return inspection;
}

} // namespace lrlab
