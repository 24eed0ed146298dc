#include "core/configs/section.h"

#include "core/configs/imported.h"
#include "core/tables/spelling.h"

namespace lrlab {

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
    const Json& value = valueAt(object_, {key});
    if (isOpen(value)) {
        throw ImportQuestion(ImportQuestion::Need::Value, path(key), value.front().get<std::string>());
    }
    return !value.is_null();
}

Section Section::child(const std::string& key) const {
    return {has(key) ? object_.at(key) : Json(), path(key)};
}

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

Numbers Section::numbers(const std::string& key, Numbers fallback) const {
    if (!has(key)) {
        return fallback;
    }
    Numbers all;
    for (const Json& item : object_.at(key).is_array() ? object_.at(key) : Json::array({object_.at(key)})) {
        const std::string name = itemPath(path(key), all.size());
        all.push_back(Section(Json{{name, item}}, "").number(name));
    }
    return all;
}

// No key of a file holds a NUL, since that is not text.
constexpr std::string_view openKey("\0open", 5);

Json openValue(const std::string& why) { return {{openKey, why}}; }

bool isOpen(const Json& value) {
    return value.is_object() && value.size() == 1 && value.begin().key() == openKey &&
           value.front().is_string();
}

} // namespace lrlab
