#include "core/base/line_difference.h"

#include <dtl/dtl.hpp>

#include <sstream>

namespace lrlab {

Strings lineDifference(const std::string& old, const std::string& fresh) {
    const auto linesOf = [](const std::string& text) {
        Strings lines;
        std::istringstream stream(replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n"));
        for (std::string line; std::getline(stream, line);) {
            lines.push_back(line);
        }
        return lines;
    };
    dtl::Diff<std::string> difference(linesOf(old), linesOf(fresh));
    difference.compose();
    difference.composeUnifiedHunks();
    Strings lines;
    for (const auto& hunk : difference.getUniHunks()) {
        if (!lines.empty() || hunk.a > 1) {
            lines.emplace_back("…");
        }
        for (const auto* part : {&hunk.common[0], &hunk.change, &hunk.common[1]}) {
            for (const auto& [line, edit] : *part) {
                lines.push_back(
                    (edit.type == dtl::SES_ADD ? "+ " : (edit.type == dtl::SES_DELETE ? "- " : "  ")) + line);
            }
        }
    }
    return lines;
}

} // namespace lrlab
