#include "core/import/section.h"

#include "core/import/import_format.h"

namespace lrlab::importing {

Section::Section(Json object, std::string path) : object_(std::move(object)), path_(std::move(path)) {
    if (object_.is_null()) {
        object_ = Json::object();
    }
    if (!object_.is_object()) {
        refuseJson(path_, "an object of settings", object_);
    }
}

std::string Section::path(const std::string& key) const { return childPath(path_, key); }

bool Section::has(const std::string& key) const {
    return object_.contains(key) && !object_.at(key).is_null();
}

Section Section::child(const std::string& key) const { return {object_.value(key, Json()), path(key)}; }

double Section::checked(const std::string& key, std::optional<double> fallback, const Field& field) const {
    if (!has(key)) {
        if (!fallback) {
            throw InputError(path(key), "missing; expected " + expectation(field));
        }
        return *fallback;
    }
    const Json& value = object_.at(key);
    if (value == "auto") {
        throw InputError(path(key), "\"auto\" is filled in when training starts, so this file does not hold "
                                    "the value; write the number here, or import the Transformers arguments");
    }
    const std::optional<double> number = looseNumber(value);
    if (!number) {
        refuseJson(path(key), expectation(field), value);
    }
    checkValue(field, *number, path(key));
    return *number;
}

double Section::number(const std::string& key, std::optional<double> fallback, const Bounds& bounds) const {
    return checked(key, fallback, {.bounds = bounds});
}

Step Section::whole(const std::string& key, std::optional<Step> fallback, Step least, Step most) const {
    const Bounds bounds = Bounds::between(static_cast<double>(least), static_cast<double>(most));
    return static_cast<Step>(checked(key, fallback, {.type = FieldType::Whole, .bounds = bounds}));
}

bool Section::flag(const std::string& key, bool fallback) const {
    if (!has(key)) {
        return fallback;
    }
    const Json& value = object_.at(key);
    const std::string word = foldedName(value.is_string() ? value.get<std::string>() : jsonLine(value));
    const bool on = word == "true" || word == "yes" || word == "1";
    if (!on && word != "false" && word != "no" && word != "0") {
        refuseJson(path(key), "true or false", value);
    }
    return on;
}

std::string Section::text(const std::string& key, const std::optional<std::string>& fallback) const {
    if (!has(key)) {
        if (!fallback) {
            throw InputError(path(key), "missing; expected a name");
        }
        return *fallback;
    }
    if (!object_.at(key).is_string()) {
        refuseJson(path(key), "text", object_.at(key));
    }
    return std::string(trim(object_.at(key).get<std::string>()));
}

std::string Section::choice(const std::string& key, const Strings& known) const {
    const std::string given = text(key, known.front());
    const auto found = std::ranges::find(known, foldedName(given), foldedName);
    if (found == known.end()) {
        throw InputError(path(key), unknownName("choice", given, known));
    }
    return *found;
}

void Section::allowOnly(const Strings& keys) const { requireKeys(object_, keys, path_); }

std::optional<double> looseNumber(const Json& value) {
    if (value.is_string()) {
        return parseNumber(replaceAll(value.get<std::string>(), "_", ""));
    }
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

} // namespace lrlab::importing
