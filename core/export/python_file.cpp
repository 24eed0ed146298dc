#include "core/export/python_file.h"

#include "core/base/checksum.h"
#include "core/base/json.h"
#include "core/export/standalone_code.h"
#include "core/project/project_file.h"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

namespace lrlab {
namespace {

/// Those that the code uses: the standard library's first, and in each block `import` before `from`.
std::string importBlocks(const std::set<std::string>& lines, const std::string& code) {
    static const Strings standard{"bisect",  "collections.abc", "csv",  "fnmatch", "fractions", "functools",
                                  "inspect", "itertools",       "json", "math",    "typing",    "warnings"};
    const Strings names = namesIn(code);
    const std::set used(names.begin(), names.end());
    // By whether they are third parties', and then whether they are `from`.
    std::map<std::tuple<bool, bool, std::string>, std::set<std::string>> needed;
    for (const std::string& line : lines) {
        const Strings words = split(line, " ,");
        const bool isOthers = std::ranges::count(standard, words[1]) == 0;
        if (words.front() == "import" && used.contains(words.back())) {
            needed[{isOthers, false, line}];
        }
        for (std::size_t i = 3; words.front() == "from" && i < words.size(); ++i) {
            if (used.contains(words[i])) {
                needed[{isOthers, true, cat("from ", words[1], " import ")}].insert(words[i]);
            }
        }
    }
    std::array<std::string, 2> blocks;
    for (const auto& [key, members] : needed) {
        const auto& [isOthers, isFrom, opening] = key;
        blocks.at(isOthers ? 1 : 0) += cat(opening, join({members.begin(), members.end()}, ", "), "\n");
    }
    return cat(blocks[0], blocks[0].empty() ? "" : "\n", blocks[1], blocks[1].empty() ? "" : "\n");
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

std::string pythonModule(const Strings& parts, const Conditions& conditions) {
    std::set<std::string> imports{"from fractions import Fraction"};
    std::string code;
    std::size_t blanks = 0;
    bool inDefinition = false;
    std::istringstream lines(join(withStandaloneCode(parts, conditions), "\n"));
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

Export pythonExport(const Draft& draft, const PythonFile& file, const CurveFunctions& functions) {
    const std::string tuning = draft.tunedRows > 0
                                   ? cat("\nIt was tuned at a batch size of ", grouped(draft.tunedRows),
                                         " for each update, over all devices and accumulation.")
                                   : "";
    const std::string code =
        cat("\"\"\"A schedule of ", counted(draft.steps(), "step"),
            ", designed in lrlab. It is yours, with no conditions.\nIt needs ", file.oldest, " or later.",
            tuning, "\n\n", file.usage, "\"\"\"\n\n", pythonModule(file.parts, file.conditions), "\n\n");
    return textExport("schedule.py", code + designNote(code, draft.plan.project, functions));
}

} // namespace lrlab
