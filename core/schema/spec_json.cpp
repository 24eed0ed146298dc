#include "core/schema/spec_json.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/base/overloaded.h"

namespace lrlab {
namespace {

Numbers readNumbers(const Json& list, const std::string& path) {
    Numbers numbers;
    numbers.reserve(list.size());
    for (const Json& item : list) {
        if (!item.is_number()) {
            refuseJson(itemPath(path, numbers.size()), "a number", item);
        }
        numbers.push_back(item.get<double>());
    }
    return numbers;
}

std::optional<Duration> readDuration(const Json& json) {
    if (json.is_string()) {
        return Duration::parse(json.get<std::string>());
    }
    return json.is_number() ? Duration::of(json.get<double>(), Duration::Unit::Steps) : std::nullopt;
}

Duration requiredDuration(const Json& json, const std::string& path) {
    return std::get<Duration>(readValue(json, {.type = FieldType::Duration}, path));
}

std::string readName(const Json& json, const std::string& path) {
    return std::get<std::string>(readValue(json, {.type = FieldType::Text}, path));
}

Point readPoint(const Json& json, const std::string& path) {
    requireKeys(json, {"at", "value", "shape"}, path);
    for (const char* key : {"at", "value"}) {
        if (!json.contains(key)) {
            throw InputError(childPath(path, key), "missing; a point has an at and a value");
        }
    }
    Point point{requiredDuration(json.at("at"), path + ".at"),
                std::get<double>(readValue(json.at("value"), {}, path + ".value"))};
    if (json.contains("shape")) {
        point.shape = readName(json.at("shape"), path + ".shape");
    }
    return point;
}

template <class Item>
std::vector<Item> readItems(const Json& list, const std::string& path,
                            Item (*read)(const Json&, const std::string&)) {
    std::vector<Item> items;
    for (const Json& item : list) {
        items.push_back(read(item, itemPath(path, items.size())));
    }
    return items;
}

Json writeDuration(const Duration& length) {
    return length.unit() == Duration::Unit::Steps ? Json(length.steps({}, "")) : Json(length.text());
}

Json writePoint(const Point& point) {
    Json json{{"at", writeDuration(point.at)}, {"value", point.value}};
    if (point.shape != Point().shape) {
        json["shape"] = point.shape;
    }
    return json;
}

template <class Items, class Write> Json writeItems(const Items& items, const Write& write) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(write(item));
    }
    return list;
}

} // namespace

Value readValue(const Json& json, const Field& field, const std::string& path) {
    using enum FieldType;
    const FieldType type = field.type;
    if ((type == Number || type == Whole) && json.is_number()) {
        return json.get<double>();
    }
    if (type == Flag && json.is_boolean()) {
        return json.get<bool>();
    }
    if ((type == Choice || type == Text || type == Path) && json.is_string()) {
        return json.get<std::string>();
    }
    if ((type == Numbers || type == Wholes) && json.is_array()) {
        return readNumbers(json, path);
    }
    if (type == Durations && json.is_array()) {
        return readItems(json, path, requiredDuration);
    }
    if (type == Points && json.is_array()) {
        return readItems(json, path, readPoint);
    }
    if (type == Texts && json.is_array()) {
        return readItems(json, path, readName);
    }
    if (const auto duration = type == Duration ? readDuration(json) : std::nullopt) {
        return *duration;
    }
    refuseJson(path, expectation(field), json);
}

Json writeValue(const Field& field, const Value& value) {
    const bool whole = field.type == FieldType::Whole || field.type == FieldType::Wholes;
    const auto number = [&](double amount) {
        return whole ? Json(static_cast<std::int64_t>(amount)) : Json(amount);
    };
    return std::visit(Overloaded{number, [&](const Numbers& numbers) { return writeItems(numbers, number); },
                                 [](const Duration& length) { return writeDuration(length); },
                                 [](const Durations& lengths) { return writeItems(lengths, writeDuration); },
                                 [](const Points& points) { return writeItems(points, writePoint); },
                                 [](bool flag) { return Json(flag); },
                                 [](const Strings& names) { return Json(names); },
                                 [](const std::string& text) { return Json(text); }},
                      value);
}

Spec readFields(const Json& object, const Kind& kind, const std::string& path) {
    Spec::Values values;
    for (const Field& field : kind.fields) {
        // Null is how scripts spell "off" for a field that has no default, or whose default is none.
        const bool mayBeOff =
            field.fallback ? *field.fallback == Value(std::string("none")) : !field.required;
        const auto found = object.find(field.name);
        if (found != object.end() && !(found->is_null() && mayBeOff)) {
            values.emplace(field.name, readValue(*found, field, childPath(path, field.name)));
        }
    }
    return Spec(kind, std::move(values));
}

void writeFields(const Spec& spec, Json& object) {
    for (const Field& field : spec.kind().fields) {
        if (const auto found = spec.given().find(field.name); found != spec.given().end()) {
            object[field.name] = writeValue(field, found->second);
        }
    }
}

Spec readSpec(const Json& json, const Registry& registry, const std::string& path, const char* selector) {
    const std::string selectorPath = childPath(path, selector);
    if (!json.is_object()) {
        refuseJson(path, cat("an object such as {\"", selector, "\": \"", registry.front()->name, "\"}"),
                   json);
    }
    if (!json.contains(selector) || !json.at(selector).is_string()) {
        Strings names;
        for (const Kind* kind : registry) {
            names.push_back(kind->name);
        }
        const std::string expected = "one of " + join(names, ", ");
        if (json.contains(selector)) {
            refuseJson(selectorPath, expected, json.at(selector));
        }
        throw InputError(selectorPath, "missing; expected " + expected);
    }
    const Kind& kind = findKind(registry, json.at(selector).get<std::string>(), selectorPath);
    Strings keys{selector};
    for (const Field& field : kind.fields) {
        keys.push_back(field.name);
    }
    requireKeys(json, keys, path);
    return readFields(json, kind, path);
}

Json writeSpec(const Spec& spec, const char* selector) {
    Json object{{selector, spec.kind().name}};
    writeFields(spec, object);
    return object;
}

} // namespace lrlab
