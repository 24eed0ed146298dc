#include "core/export/python_file.h"

#include "core/base/checksum.h"
#include "core/base/json.h"
#include "core/project/project_file.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace lrlab {
namespace {

bool isWordLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

/// A module counts only where one of its members is named.
bool uses(const std::string& code, const std::string& name, bool isModule) {
    const std::string sought = isModule ? name + "." : name;
    for (std::size_t at = code.find(sought); at != std::string::npos; at = code.find(sought, at + 1)) {
        const bool starts = at == 0 || (!isWordLetter(code[at - 1]) && code[at - 1] != '.');
        if (starts && isWordLetter(code[at + sought.size()]) == isModule) {
            return true;
        }
    }
    return false;
}

/// The import of those of its names that the code uses; empty for none.
std::string neededImport(const std::string& line, const std::string& code) {
    const Strings words = split(line, " ,");
    if (words.front() == "import") {
        return uses(code, words.back(), true) ? line : "";
    }
    Strings names;
    std::copy_if(words.begin() + 3, words.end(), std::back_inserter(names),
                 [&](const std::string& name) { return uses(code, name, false); });
    return names.empty() ? "" : cat("from ", words[1], " import ", join(names, ", "));
}

/// The standard library's first, and in each block `import` before `from`.
std::string importBlocks(const std::set<std::string>& lines, const std::string& code) {
    const Strings standard{"collections.abc", "csv",     "fnmatch", "itertools", "json", "math",
                           "typing",          "warnings"};
    std::string text;
    for (const bool wantStandard : {true, false}) {
        std::string block;
        for (const char* opening : {"import ", "from "}) {
            for (const std::string& line : lines) {
                const bool isStandard = std::ranges::count(standard, split(line, " ")[1]) > 0;
                const bool due = line.starts_with(opening) && isStandard == wantStandard;
                const std::string needed = due ? neededImport(line, code) : "";
                block += needed.empty() ? "" : needed + "\n";
            }
        }
        text += block.empty() ? "" : block + "\n";
    }
    return text;
}

bool opensDefinition(std::string_view line) {
    return line.starts_with("def ") || line.starts_with("class ") || line.starts_with("@");
}

void nameTables(const ChannelCurves& curves, Json& owner, const CurveFunctions& functions) {
    for (const Channel channel : allChannels) {
        if (const std::string table = curves[channel] ? functions.tableOf(*curves[channel]) : "";
            !table.empty()) {
            owner[channelName(channel)]["values"] = table;
        }
    }
}

/// The checksum tells an importer that the code was edited. It passes over what formatters change most.
std::string designNote(std::string code, const Project& project, const CurveFunctions& functions) {
    const std::uint64_t sum = checksumOfCode(std::move(code));
    Json json = Json::parse(projectText(project));
    nameTables(project.curves, json, functions);
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        nameTables(project.groups[i].curves, json["groups"][i], functions);
    }
    // MMEngine substitutes what stands in double braces, even in a comment. Only a string can hold two.
    return cat("# lrlab design ", hexDigits(static_cast<std::uint32_t>(sum)), ": ",
               replaceAll(json.dump(-1, ' ', true), "{{", "{\\u007b"), "\n");
}

} // namespace

std::string pythonModule(const Strings& parts) {
    std::set<std::string> imports{"import math", "from collections.abc import Callable"};
    std::string code;
    std::size_t blanks = 0;
    bool inDefinition = false;
    std::istringstream lines(join(parts, "\n"));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("import ") || line.starts_with("from ")) {
            imports.insert(line);
        } else if (line.empty()) {
            ++blanks;
        } else {
            // Two blank lines around a definition at the top level, and at most one elsewhere.
            const bool outermost = line.front() != ' ' && line.front() != ')';
            const bool apart = outermost && (inDefinition || opensDefinition(line));
            code.append(blanks == 0 || code.empty() ? 0 : (apart ? 2 : 1), '\n').append(line) += '\n';
            inDefinition = outermost ? opensDefinition(line) : inDefinition;
            blanks = 0;
        }
    }
    const std::string head = importBlocks(imports, code);
    return cat(head, !head.empty() && opensDefinition(code) ? "\n" : "", code);
}

Export pythonExport(const Draft& draft, const std::string& usage, const Strings& parts,
                    const CurveFunctions& functions) {
    const std::string code = cat("\"\"\"A schedule of ", counted(draft.steps(), "step"),
                                 ", designed in lrlab. It is yours, with no conditions.\n\n", usage,
                                 "\"\"\"\n\n", pythonModule(parts), "\n\n");
    return textExport("schedule.py", code + designNote(code, draft.plan.project, functions));
}

} // namespace lrlab
