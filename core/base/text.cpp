#include "core/base/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace lrlab {
namespace {

constexpr std::size_t longestQuote = 60;

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const bool same = std::tolower(static_cast<unsigned char>(letter)) == b[j];
            const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row.back();
}

} // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string join(const Strings& parts, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        text.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return text;
}

Strings split(std::string_view text, std::string_view separators) {
    Strings pieces;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(separators), text.size());
        if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty()) {
            pieces.emplace_back(piece);
        }
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

std::string listed(Strings items) {
    constexpr std::size_t mostListed = 6;
    if (items.size() > mostListed) {
        items[mostListed - 1] =
            cat(grouped(static_cast<std::int64_t>(items.size() - mostListed + 1)), " more");
        items.resize(mostListed);
    }
    const std::string last = std::move(items.back());
    items.pop_back();
    return items.empty() ? last : cat(join(items, ", "), " and ", last);
}

std::string counted(std::int64_t count, std::string_view noun) {
    return cat(grouped(count), " ", noun, count == 1 ? "" : "s");
}

std::string quote(std::string_view text) {
    std::size_t end = std::min(text.size(), longestQuote);
    const auto continuesCharacter = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
    while (end > 0 && end < text.size() && continuesCharacter(text[end])) {
        --end;
    }
    std::string shown(text.substr(0, end));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
    return cat("\"", shown, end < text.size() ? "…" : "", "\"");
}

std::string unknownName(std::string_view what, std::string_view given, const Strings& known) {
    std::string problem = cat("unknown ", what, " ", quote(given));
    const std::string_view start = given.substr(0, longestQuote);
    const auto nearest = std::ranges::min_element(
        known, {}, [&](const std::string& name) { return editDistance(start, name); });
    if (nearest == known.end()) {
        return problem;
    }
    const bool close = editDistance(start, *nearest) <= std::max<std::size_t>(2, start.size() / 3);
    return close ? cat(problem, "; did you mean ", quote(*nearest), "?")
                 : cat(problem, "; the nearest is ", quote(*nearest), ", out of ", join(known, ", "));
}

} // namespace lrlab
