#include "core/optimizers/working.h"

#include "core/formula/expression.h"

#include <regex>

namespace lrlab {
namespace {

constexpr std::string_view arrow = " ← ";

bool isLetterAt(std::string_view text, std::size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
}

/// The text with each symbol that stands as a word replaced. Of those that fit, the longest wins.
std::string substituted(std::string_view text, const Symbols& symbols,
                        const std::function<std::string(const Symbols::value_type&)>& replacement) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        // A longer symbol sorts after those that it starts with.
        const auto found = std::find_if(symbols.rbegin(), symbols.rend(), [&](const auto& symbol) {
            return text.substr(at).starts_with(symbol.first) && !isLetterAt(text, at - 1) &&
                   !isLetterAt(text, at + symbol.first.size());
        });
        result += found == symbols.rend() ? std::string(1, text[at]) : replacement(*found);
        at += found == symbols.rend() ? 1 : found->first.size();
    }
    return result;
}

double valueOf(std::string_view formula, const Symbols& symbols) {
    Strings names;
    Numbers values;
    std::string plain = substituted(formula, symbols, [&](const auto& symbol) {
        values.push_back(symbol.second);
        return names.emplace_back(cat("a", names.size()));
    });
    static const std::vector<std::pair<std::regex, const char*>> notation{
        {std::regex("·"), "*"},
        {std::regex("−"), "-"},
        {std::regex("²"), "^2"},
        {std::regex(R"(√(\w+))"), "sqrt($1)"},
        {std::regex("√"), "sqrt"},
        {std::regex(R"(\|(\w+)\|)"), "abs($1)"},
        {std::regex(R"(sign\((\w+)\))"), "(($1 > 0) - ($1 < 0))"},
        {std::regex(R"(cut\(([^,]+), ([^)]+)\))"), "(max(0, $1 - $2) + min(0, $1 + $2))"}};
    for (const auto& [written, parsed] : notation) {
        plain = std::regex_replace(plain, written, parsed);
    }
    return parseFormula(plain, names).evaluate(values);
}

} // namespace

std::string workedNumber(double value) {
    // Three digits would show a β₂ of 0.9999 as 1.
    const int digits = value > 0.99 && value < 1 ? 5 : 3;
    return value < 0 ? "−" + brief(-value, digits) : brief(value == 0 ? 0 : value, digits);
}

std::vector<WorkedLine> workThrough(const Strings& lines, Symbols symbols) {
    std::vector<WorkedLine> worked;
    for (const std::string& line : lines) {
        const std::size_t split = line.find(arrow);
        const std::string_view formula = std::string_view(line).substr(split + arrow.size());
        std::string numbers = substituted(formula, symbols, [](const auto& symbol) {
            return symbol.second < 0 ? cat("(", workedNumber(symbol.second), ")")
                                     : workedNumber(symbol.second);
        });
        worked.push_back({line, std::move(numbers), valueOf(formula, symbols)});
        symbols[line.substr(0, split)] = worked.back().result;
    }
    return worked;
}

} // namespace lrlab
