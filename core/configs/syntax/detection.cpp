#include "core/configs/syntax/detection.h"

#include "core/base/yaml.h"

#include <algorithm>
#include <regex>

namespace lrlab {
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

std::ptrdiff_t linesMatching(const Strings& lines, const std::regex& pattern) {
    return std::ranges::count_if(lines,
                                 [&](const std::string& line) { return std::regex_search(line, pattern); });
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

bool isShellScript(std::string_view text, const std::filesystem::path& file) {
    static const std::regex command(
        R"(^[$!>]? ?(\w+=\S* +)*(\S*/)?(export|source|set|torchrun|deepspeed|accelerate|python[\d.]*|uv|srun|sbatch|)"
        R"(mpirun|bash|nohup|yolo|axolotl|trl|llamafactory-cli|[\w\-]+\.(py|sh)) +[^=:\s]|^\w+=("?\$|["(]\s*(--|\\?$))|^--[a-z])");
    const std::string_view first = trim(text).substr(0, trim(text).find_first_of("\r\n"));
    if (first.starts_with("#!")) {
        return first.find("python") == std::string_view::npos;
    }
    const std::string ending = file.extension().string();
    const bool hasFlags =
        text.find("--") != std::string_view::npos || first.find("yolo ") != std::string_view::npos;
    return ending == ".sh" || ending == ".slurm" || ending == ".sbatch" ||
           (hasFlags && ending != ".yaml" && ending != ".yml" &&
            linesMatching(outerLines(text), command) > 0 && !isPython(text));
}

bool isToml(std::string_view text, const std::filesystem::path& file) {
    static const std::regex table(R"(^\[\[?[A-Za-z_][\w.\- ]*\]\]?\s*(#.*)?$)");
    static const std::regex entry(R"(^[\w.\-]+ *= *\S)");
    static const std::regex ofPython(R"(^(import|from) |^[^'"]*(\bdict\(|= *(True|False|None)))");
    const Strings lines = outerLines(text);
    const std::ptrdiff_t entries = linesMatching(lines, entry);
    return file.extension() == ".toml" || (entries > 0 && linesMatching(lines, table) > 0) ||
           (file.extension() != ".py" && entries > 1 && 2 * entries > std::ssize(lines) &&
            linesMatching(lines, ofPython) == 0);
}

std::optional<ParsedText> readDocument(const std::string& text, const std::filesystem::path& file) {
    const std::string_view start = trim(text);
    const bool isNamedYaml = file.extension() == ".yml" || file.extension() == ".yaml";
    if (std::ranges::any_of(std::array{"{", "[", "//", "/*"},
                            [&](const char* opening) { return start.starts_with(opening); })) {
        // YAML may be written in braces too, but would pass JSON's slips, such as a decimal comma.
        if (isNamedYaml && !Json::accept(text, true) && !start.starts_with('/')) {
            return ParsedText{Syntax::Yaml, parseYaml(text)};
        }
        const bool finite = text.find("NaN") == text.npos && text.find("Infinity") == text.npos;
        return ParsedText{Syntax::Json, finite ? parseJson(text) : parseJson(withNonFiniteQuoted(text))};
    }
    const Strings lines = outerLines(text);
    const bool bracesFollowComment = !lines.empty() && lines.front().find_first_of("{[") == 0;
    return (bracesFollowComment || isYaml(lines)) && !isPython(text)
               ? std::optional(ParsedText{Syntax::Yaml, parseYaml(text)})
               : std::nullopt;
}

} // namespace lrlab
