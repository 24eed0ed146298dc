#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/configs/syntax/places.h"
#include "core/configs/syntax/toml_library.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// Curly quotes and no-break spaces look right to whoever pasted them.
std::string hintFor(const std::string& text, toml::source_position position) {
    const Strings lines = split(text, "\n");
    const auto isPastAscii = [](char byte) { return static_cast<unsigned char>(byte) > 127; };
    return position.line >= 1 && position.line <= lines.size() &&
                   std::ranges::any_of(lines[position.line - 1], isPastAscii)
               ? "; a letter or space that is not ASCII must stand inside straight quotes"
               : "";
}

toml::table tomlTableOf(const std::string& text) try {
    // The parser recurses for each part of a dotted key.
    for (const std::string& line : split(text, "\n")) {
        const std::string_view key = std::string_view(line).substr(0, line.find_first_of("=#"));
        if (std::ranges::count(key, '.') > 1000) {
            throw InputError("",
                             cat("the TOML is nested too deep; the limit is ", limits::jsonDepth, " levels"));
        }
    }
    return toml::parse(text);
} catch (const toml::parse_error& error) {
    throw InputError(cat("line ", error.source().begin.line),
                     cat("not valid TOML: ", error.description(), hintFor(text, error.source().begin)));
}

/// In the order of the text.
std::vector<std::pair<const toml::key*, const toml::node*>> entriesOf(const toml::table& table) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, node] : table) {
        entries.emplace_back(&key, &node);
    }
    std::ranges::sort(entries, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    return entries;
}

Json jsonOfToml(const toml::node& node, std::size_t depth) {
    if (depth > limits::jsonDepth) {
        throw InputError("", cat("the TOML is nested too deep; the limit is ", limits::jsonDepth, " levels"));
    }
    Json json = node.is_table() ? Json::object() : Json::array();
    if (const toml::table* table = node.as_table()) {
        if (table->size() > limits::jsonKeys) {
            throw InputError("", cat("a table has more than ", grouped(limits::jsonKeys), " keys"));
        }
        for (const auto& [key, value] : entriesOf(*table)) {
            json[std::string(key->str())] = jsonOfToml(*value, depth + 1);
        }
    } else if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) {
            json.push_back(jsonOfToml(item, depth + 1));
        }
    } else if (const auto* whole = node.as_integer()) {
        json = whole->get();
    } else if (const auto* number = node.as_floating_point()) {
        json = std::isfinite(number->get()) ? Json(number->get()) : Json(exact(number->get()));
    } else if (const auto* flag = node.as_boolean()) {
        json = flag->get();
    } else {
        json = node.value_or(std::string("a date"));
    }
    return json;
}

class TomlLocator {
public:
    explicit TomlLocator(const std::string& text) : text_(text) {
        for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1)) {
            lines_.push_back(end + 1);
        }
    }

    Place placeOf(const toml::node& node) const {
        Place place{.isList = node.is_array(),
                    .span = {offsetOf(node.source().begin), offsetOf(node.source().end)}};
        if (const toml::table* table = node.as_table()) {
            place.form = table->is_inline() ? Place::Form::Brackets : Place::Form::Lines;
            for (const auto& [key, value] : entriesOf(*table)) {
                Place& entry = place.entries.emplace_back(placeOf(*value));
                entry.key = key->str();
                entry.keyBegin = offsetOf(key->source().begin);
            }
        } else if (const toml::array* list = node.as_array()) {
            place.form = text_.compare(place.span.begin, 2, "[[") == 0 && list->is_array_of_tables()
                             ? Place::Form::Lines
                             : Place::Form::Brackets;
            for (const toml::node& item : *list) {
                Place& entry = place.entries.emplace_back(placeOf(item));
                entry.key = cat(place.entries.size() - 1);
                entry.keyBegin = entry.span.begin;
            }
        }
        return place;
    }

private:
    /// Its columns count characters.
    std::size_t offsetOf(toml::source_position position) const {
        if (position.line == 0 || position.line > lines_.size()) {
            return position.line == 0 ? 0 : text_.size();
        }
        std::size_t at = lines_[position.line - 1];
        for (toml::source_index column = 1; column < position.column && at < text_.size();) {
            ++at;
            column += (static_cast<unsigned char>(text_[at]) & 0xC0U) == 0x80 ? 0 : 1;
        }
        return at;
    }

    const std::string& text_;
    std::vector<std::size_t> lines_{0};
};

} // namespace

Json parseToml(const std::string& text) { return jsonOfToml(tomlTableOf(text), 0); }

Place tomlPlaces(const std::string& text) { return TomlLocator(text).placeOf(tomlTableOf(text)); }

} // namespace lrlab
