// Telling JSON, YAML, Python and tables apart by their text.
#include "core/base/yaml.h"
#include "core/import/import_format.h"

#include <algorithm>
#include <regex>

namespace lrlab::importing {
namespace {

bool isYaml(const Strings& lines) {
    static const std::regex entry(R"(^(---|%YAML|- |[\]}]$|[^,;\t]+:(\s|$)))");
    const auto isEntry = [](const std::string& line) { return std::regex_search(line, entry); };
    return 2 * std::ranges::count_if(lines, isEntry) > std::ssize(lines);
}

/// Python's `json` writes a diverged loss as a bare NaN or Infinity, which JSON does not allow.
std::string withNonFiniteQuoted(std::string_view text) {
    std::string json;
    json.reserve(text.size());
    bool inString = false;
    while (!text.empty()) {
        std::size_t length = inString && text.starts_with('\\') ? 2 : 1;
        std::string_view quoteMark;
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (!inString && text.starts_with(word)) {
                length = word.size();
                quoteMark = "\"";
            }
        }
        inString = text.starts_with('"') ? !inString : inString && !text.starts_with('\n');
        json.append(quoteMark).append(text.substr(0, length)).append(quoteMark);
        text.remove_prefix(std::min(length, text.size()));
    }
    return json;
}

} // namespace

Strings outerLines(std::string_view text) {
    constexpr std::size_t enough = 200;
    Strings lines;
    std::size_t margin = std::string_view::npos;
    while (!text.empty() && lines.size() < enough) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const std::size_t indent = line.find_first_not_of(" \t");
        if (indent != std::string_view::npos && indent <= margin && line[indent] != '#') {
            margin = indent;
            lines.emplace_back(trim(line).substr(0, enough));
        }
    }
    return lines;
}

bool isPython(std::string_view text) {
    static const std::regex statement(
        R"(^(import [a-z_][\w.]*( as \w+|, .*)?$|from [\w.]+ import |def \w+\(|class \w+[(:]|\w+ = (dict\(|[\[{])))");
    return std::ranges::any_of(outerLines(text),
                               [](const std::string& line) { return std::regex_search(line, statement); });
}

std::optional<Json> readDocument(const Source& source) {
    const std::string& text = source.text;
    const std::string_view start = trim(text);
    const bool isNamedYaml = source.file.extension() == ".yml" || source.file.extension() == ".yaml";
    if (std::ranges::any_of(std::array{"{", "[", "//", "/*"},
                            [&](const char* opening) { return start.starts_with(opening); })) {
        // YAML may be written in braces too, but would pass JSON's slips, such as a decimal comma.
        if (isNamedYaml && !Json::accept(text, true) && !start.starts_with('/')) {
            return parseYaml(text);
        }
        const bool finite = text.find("NaN") == text.npos && text.find("Infinity") == text.npos;
        return finite ? parseJson(text) : parseJson(withNonFiniteQuoted(text));
    }
    const Strings lines = outerLines(text);
    const bool bracesFollowComment = !lines.empty() && lines.front().find_first_of("{[") == 0;
    return (bracesFollowComment || isYaml(lines)) && !isPython(text) ? std::optional(parseYaml(text))
                                                                     : std::nullopt;
}

} // namespace lrlab::importing
