#include "core/export/python_text.h"

#include <cctype>

namespace lrlab {
namespace {

constexpr std::size_t lineWidth = 110;

/// `head`, the items and `tail` on one line if they fit, or else an item a line.
std::string enclosed(const std::string& head, const Strings& items, const char* tail, std::size_t depth) {
    const std::string indent(4 * depth, ' ');
    std::string line = cat(head, join(items, ", "), tail);
    if (indent.size() + line.size() < lineWidth && line.find('\n') == std::string::npos) {
        return line;
    }
    const std::string inner = "\n    " + indent;
    return cat(head, inner, join(items, "," + inner), ",\n", indent, tail);
}

} // namespace

std::string pythonNumber(double value) {
    const std::string text = exact(value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Strings namesIn(std::string_view code) {
    const auto isInName = [&](std::size_t at) {
        return at < code.size() &&
               (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
    };
    Strings names;
    for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
        end = at + 1;
        if (code[at] == '#') {
            end = code.find('\n', at);
        } else if (code[at] == '"') {
            const std::string_view mark = code.substr(at).starts_with(R"(""")") ? R"(""")" : "\"";
            for (end = at + mark.size(); end < code.size() && !code.substr(end).starts_with(mark);) {
                end += code[end] == '\\' ? 2 : 1;
            }
            end += mark.size();
        } else if (isInName(at)) {
            while (isInName(end)) {
                ++end;
            }
            if (code[at] > '9' && (at == 0 || code[at - 1] != '.')) {
                names.emplace_back(code.substr(at, end - at));
            }
        }
    }
    return names;
}

std::string hexDigits(std::uint32_t value) {
    std::string digits;
    for (int shift = 28; shift >= 0; shift -= 4) {
        digits += "0123456789abcdef"[(value >> shift) & 15U];
    }
    return digits;
}

std::string pythonList(const std::string& lead, const Strings& items, std::size_t depth) {
    return enclosed(lead + "[", items, "]", depth);
}

std::string pythonDictionary(const std::string& lead, const Keywords& entries, std::size_t depth) {
    Strings items;
    for (const auto& [key, value] : entries) {
        items.push_back(cat(pythonString(key), ": ", value));
    }
    return enclosed(lead + "{", items, "}", depth);
}

std::string pythonCall(const std::string& callee, const Keywords& arguments, std::size_t depth) {
    Strings items;
    for (const auto& [name, value] : arguments) {
        items.push_back(name.empty() ? value : cat(name, "=", value));
    }
    return enclosed(callee + "(", items, ")", depth);
}

std::string pythonStrings(const Strings& texts) {
    Strings literals;
    for (const std::string& text : texts) {
        literals.push_back(pythonString(text));
    }
    return "[" + join(literals, ", ") + "]";
}

std::string pythonString(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || byte == 0x7f) {
            literal += "\\x" + hexDigits(byte).substr(6);
        } else {
            literal.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
        }
    }
    return literal + '"';
}

std::string pythonValue(const Field& field, const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "True" : "False";
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return *text == "none" ? "None" : pythonString(*text);
    }
    if (const auto* numbers = std::get_if<Numbers>(&value)) {
        Strings items;
        for (const double number : *numbers) {
            items.push_back(exact(number));
        }
        return "(" + join(items, ", ") + ")";
    }
    const double number = std::get<double>(value);
    return field.type == FieldType::Whole ? cat(static_cast<std::int64_t>(number)) : pythonNumber(number);
}

} // namespace lrlab
