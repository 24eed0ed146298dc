#include "core/base/line_difference.h"

#include <algorithm>
#include <sstream>

namespace lrlab {
namespace {

constexpr std::size_t linesAround = 3;

Strings linesIn(const std::string& text) {
    Strings lines;
    std::istringstream stream(replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n"));
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

/// The fewest lines to drop and to add after which the two agree again, or both end.
std::pair<std::size_t, std::size_t> nextAgreement(const Strings& old, std::size_t oldAt, const Strings& fresh,
                                                  std::size_t freshAt) {
    const std::size_t oldLeft = old.size() - oldAt;
    const std::size_t freshLeft = fresh.size() - freshAt;
    for (std::size_t edits = 1; edits < oldLeft + freshLeft; ++edits) {
        for (std::size_t dropped = 0; dropped <= edits && dropped < oldLeft; ++dropped) {
            const std::size_t added = edits - dropped;
            if (added < freshLeft && old[oldAt + dropped] == fresh[freshAt + added]) {
                return {dropped, added};
            }
        }
    }
    return {oldLeft, freshLeft};
}

/// Every line of both, after its mark.
Strings markedLines(const Strings& old, const Strings& fresh) {
    Strings lines;
    std::size_t oldAt = 0;
    std::size_t freshAt = 0;
    while (oldAt < old.size() || freshAt < fresh.size()) {
        if (oldAt < old.size() && freshAt < fresh.size() && old[oldAt] == fresh[freshAt]) {
            lines.push_back("  " + old[oldAt++]);
            ++freshAt;
            continue;
        }
        const auto [dropped, added] = nextAgreement(old, oldAt, fresh, freshAt);
        for (std::size_t i = 0; i < dropped; ++i) {
            lines.push_back("- " + old[oldAt++]);
        }
        for (std::size_t i = 0; i < added; ++i) {
            lines.push_back("+ " + fresh[freshAt++]);
        }
    }
    return lines;
}

} // namespace

Strings lineDifference(const std::string& old, const std::string& fresh) {
    const Strings all = markedLines(linesIn(old), linesIn(fresh));
    Strings shown;
    std::size_t next = 0;
    for (std::size_t changed = 0; changed < all.size(); ++changed) {
        if (all[changed].front() == ' ') {
            continue;
        }
        if (changed > next + linesAround) {
            shown.emplace_back("…");
            next = changed - linesAround;
        }
        for (; next < std::min(changed + linesAround + 1, all.size()); ++next) {
            shown.push_back(all[next]);
        }
    }
    return shown;
}

} // namespace lrlab
