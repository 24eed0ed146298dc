#pragma once

#include <string>
#include <string_view>

namespace lrlab {

/// A user's text as one CSV cell. Text that a spreadsheet would run as a formula gets a leading `'`.
inline std::string csvText(std::string_view text) {
    const bool formula = text.find_first_of("=+-@\t\r") == 0;
    const bool needsQuotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    std::string cell = formula ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return needsQuotes ? '"' + cell + '"' : cell;
}

} // namespace lrlab
