#include "core/export/template.h"

#include "generated/export_templates.h"

#include <algorithm>
#include <sstream>

namespace lrlab {
namespace {

bool importsTemplate(const std::string& line) {
    return line.starts_with("from lrlab.") ||
           (line.starts_with("from ") && exportTemplates().contains(split(line, " ")[1]));
}

} // namespace

std::string fillTemplate(std::string_view name, const Sections& sections, const Conditions& conditions) {
    std::string filled;
    std::vector<bool> keeping;
    std::istringstream lines{std::string(exportTemplates().at(name))};
    std::string line;
    while (std::getline(lines, line) && !line.ends_with(R"(""")")) {
    }
    while (std::getline(lines, line)) {
        const bool kept = std::find(keeping.begin(), keeping.end(), false) == keeping.end();
        const Strings words = split(line, " ");
        const std::string mark = words.size() == 3 && words[0] == "#" ? words[1] : "";
        if (mark == "section") {
            filled += kept ? sections.at(words[2]) : "";
            keeping.push_back(false);
        } else if (mark == "if" || mark == "unless") {
            keeping.push_back(conditions.contains(words[2]) == (mark == "if"));
        } else if (words == Strings{"#", "end"}) {
            keeping.pop_back();
        } else if (kept && !importsTemplate(line)) {
            filled += line + '\n';
        }
    }
    return std::string(trim(filled)) + '\n';
}

Strings standaloneModules() {
    Strings names;
    for (const auto& [name, text] : exportTemplates()) {
        if (name.starts_with("standalone/")) {
            names.emplace_back(name);
        }
    }
    return names;
}

} // namespace lrlab
