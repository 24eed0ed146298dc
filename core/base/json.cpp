#include "core/base/json.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

/// A first pass that builds nothing, so that hostile nesting is refused before it costs memory.
class Inspector : public nlohmann::json_sax<Json> {
public:
    explicit Inspector(std::string_view text) : text_(text) {}

    bool null() override { return item(); }
    bool boolean(bool) override { return item(); }
    bool number_integer(number_integer_t) override { return item(); }
    bool number_unsigned(number_unsigned_t) override { return item(); }
    bool number_float(number_float_t, const string_t&) override { return item(); }
    bool string(string_t&) override { return item(); }
    bool binary(binary_t&) override { return item(); }
    bool start_object(std::size_t) override { return enter(); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        Level& level = levels_.back();
        level.key = name;
        if (!level.keys.insert(name).second) {
            throw InputError(path(), "the key appears twice; keep one");
        }
        if (level.keys.size() > limits::jsonKeys) {
            throw InputError("", cat("an object has more than ", grouped(limits::jsonKeys), " keys"));
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception& error) override {
        const std::string_view before = text_.substr(0, position == 0 ? 0 : position - 1);
        throw InputError(cat("line ", std::ranges::count(before, '\n') + 1), explain(before, error.what()));
    }

private:
    struct Level {
        std::set<std::string> keys;
        std::string key;
        std::size_t items = 0;
    };

    std::string explain(std::string_view before, std::string_view message) const {
        if (before.size() >= text_.size()) {
            return "the text ends in the middle of the JSON";
        }
        const char stop = text_[before.size()];
        if ((stop == '}' || stop == ']') && trim(before).ends_with(',')) {
            return cat("JSON allows no comma before ", std::string(1, stop));
        }
        if (message.find("UTF-8") != std::string_view::npos) {
            return "the text is not UTF-8; save it as UTF-8";
        }
        const std::size_t dash = message.find(" - ");
        const std::string_view detail =
            message.substr((dash == message.npos ? message.find(']') : dash + 1) + 2);
        const std::size_t lineStart = before.rfind('\n') + 1;
        const std::size_t from =
            std::max(lineStart, before.size() - std::min<std::size_t>(before.size(), 30));
        const std::string_view near = trim(text_.substr(from, text_.find('\n', before.size()) - from));
        return cat("not valid JSON near ", quote(near), ": ", detail.substr(0, detail.find("; last read")));
    }

    std::string path() const {
        std::string path;
        for (const Level& level : levels_) {
            path = level.keys.empty() ? itemPath(path, level.items - 1) : childPath(path, level.key);
        }
        return path;
    }

    bool item() {
        if (!levels_.empty()) {
            ++levels_.back().items;
        }
        return true;
    }

    bool enter() {
        if (levels_.size() == limits::jsonDepth) {
            throw InputError("",
                             cat("the JSON is nested too deep; the limit is ", limits::jsonDepth, " levels"));
        }
        item();
        levels_.emplace_back();
        return true;
    }

    bool leave() {
        levels_.pop_back();
        return true;
    }

    std::string_view text_;
    std::vector<Level> levels_;
};

std::string describe(const Json& value) {
    if (value.is_string()) {
        return "the text " + quote(value.get_ref<const std::string&>());
    }
    if (value.is_array()) {
        return value.empty() ? "an empty list" : "a list";
    }
    return value.is_object() ? "an object" : value.dump();
}

} // namespace

Json parseJson(std::string_view text) {
    constexpr bool ignoreComments = true;
    Inspector inspector(text);
    Json::sax_parse(text, &inspector, Json::input_format_t::json, true, ignoreComments);
    return Json::parse(text, nullptr, true, ignoreComments);
}

std::string jsonLine(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void refuseJson(const std::string& path, std::string_view expected, const Json& got) {
    throw InputError(path, cat("expected ", expected, ", got ", describe(got)));
}

void requireFormat(const Json& json, const char* key, int format, std::string_view document) {
    if (!json.contains(key)) {
        throw InputError(key,
                         cat("missing; expected the format number, ", format, "; is this ", document, "?"));
    }
    const Json& given = json.at(key);
    if (given.is_number() && given.get<double>() > format) {
        throw InputError(
            key, cat("format ", given.dump(), " is from a newer lrlab; this one reads format ", format));
    }
    if (given != format) {
        refuseJson(key, cat("the format number, ", format), given);
    }
}

void requireKeys(const Json& object, const Strings& known, const std::string& path) {
    if (!object.is_object()) {
        refuseJson(path, "an object in braces", object);
    }
    for (const auto& entry : object.items()) {
        if (std::ranges::find(known, entry.key()) == known.end()) {
            const bool plain = quote(entry.key()) == '"' + entry.key() + '"';
            throw InputError(plain ? childPath(path, entry.key()) : path,
                             unknownName("key", entry.key(), known));
        }
    }
}

} // namespace lrlab
