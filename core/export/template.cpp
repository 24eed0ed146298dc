#include "core/export/template.h"

#include <algorithm>
#include <sstream>

namespace lrlab {

std::string fillTemplate(std::string_view source, const std::map<std::string, std::string>& sections,
                         const std::set<std::string>& conditions) {
    constexpr std::string_view sectionMark = "# section ";
    constexpr std::string_view ifMark = "# if ";
    std::string filled;
    std::vector<bool> keeping;
    std::istringstream lines{std::string(source)};
    for (std::string line; std::getline(lines, line);) {
        const std::string mark(trim(line));
        if (mark.starts_with(sectionMark)) {
            filled += sections.at(mark.substr(sectionMark.size()));
            keeping.push_back(false);
        } else if (mark.starts_with(ifMark)) {
            keeping.push_back(conditions.contains(mark.substr(ifMark.size())));
        } else if (mark == "# end") {
            keeping.pop_back();
        } else if (!mark.starts_with("# fmt:") &&
                   std::find(keeping.begin(), keeping.end(), false) == keeping.end()) {
            filled += line + '\n';
        }
    }
    return std::string(trim(filled)) + '\n';
}

} // namespace lrlab
