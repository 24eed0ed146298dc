#include "core/configs/change.h"

#include "core/tables/spelling.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

void gatherChanges(const Json& old, const Change& change, bool byItem, Changes& found) {
    const auto descend = [&](const std::string& key, const Json& value) {
        KeyPath path = change.path;
        path.push_back(key);
        gatherChanges(valueAt(old, {key}), {path, value}, byItem, found);
    };
    if (old.is_object() && change.value.is_object()) {
        for (const auto& entry : change.value.items()) {
            descend(entry.key(), entry.value());
        }
        for (const auto& entry : old.items()) {
            if (!change.value.contains(entry.key())) {
                descend(entry.key(), nullptr);
            }
        }
    } else if (byItem && old.is_array() && change.value.is_array() && old.size() == change.value.size()) {
        for (std::size_t i = 0; i < old.size(); ++i) {
            descend(cat(i), change.value[i]);
        }
    } else if (!sameValue(old, change.value)) {
        found.push_back(change);
    }
}

} // namespace

const Json& valueAt(const Json& values, const KeyPath& path) {
    static const Json none;
    const Json* value = &values;
    for (const std::string& key : path) {
        const auto index = static_cast<std::size_t>(value->is_array() ? parseNumber(key).value_or(1e9) : 1e9);
        if (value->is_array() && index < value->size()) {
            value = &(*value)[index];
        } else if (value->is_object() && value->contains(key)) {
            value = &value->at(key);
        } else {
            return none;
        }
    }
    return *value;
}

Json changed(Json values, const Changes& changes) {
    for (const auto& [path, value] : changes) {
        if (value.is_null() && valueAt(values, path).is_null()) {
            continue;
        }
        Json* owner = nullptr;
        Json* place = &values;
        for (const std::string& key : path) {
            owner = place;
            if (!place->is_structured()) {
                *place = Json::object();
            }
            place = place->is_array() ? &place->at(std::stoul(key)) : &(*place)[key];
        }
        if (value.is_null() && owner && owner->is_object()) {
            owner->erase(path.back());
        } else {
            *place = value;
        }
    }
    return values;
}

bool sameValue(const Json& a, const Json& b) {
    if (const auto number = looseNumber(a); number && looseNumber(b)) {
        return number == looseNumber(b);
    }
    if (a.is_array() && b.is_array()) {
        return std::ranges::equal(a, b, sameValue);
    }
    if (a.is_boolean() != b.is_boolean() && (a.is_string() || b.is_string())) {
        return foldedName((a.is_string() ? a : b).get<std::string>()) == jsonLine(a.is_string() ? b : a);
    }
    return a == b;
}

Changes smallestChanges(const Json& values, const Changes& changes, bool byItem) {
    const Json wanted = changed(values, changes);
    Changes found;
    for (auto change = changes.begin(); change != changes.end(); ++change) {
        if (std::ranges::find(change + 1, changes.end(), change->path, &Change::path) == changes.end()) {
            gatherChanges(valueAt(values, change->path), {change->path, valueAt(wanted, change->path)},
                          byItem, found);
        }
    }
    return found;
}

std::optional<double> looseNumber(const Json& value) {
    if (value.is_string()) {
        return parseNumber(replaceAll(value.get<std::string>(), "_", ""));
    }
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string numberText(const Json& number, std::string_view old) {
    if (!number.is_number_float()) {
        return jsonLine(number);
    }
    const auto value = number.get<double>();
    const std::string decimal = exactDecimal(value);
    const bool wasDecimal =
        old.starts_with("0.0") && old.size() > 3 && old.find('e') == std::string_view::npos;
    if (std::abs(value) >= 0.01 || value == 0 || (wasDecimal && decimal.size() <= old.size() + 3)) {
        return decimal.find('.') == std::string::npos ? decimal + ".0" : decimal;
    }
    return brief(value, 17);
}

} // namespace lrlab
