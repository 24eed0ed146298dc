#include "core/export/python_text.h"

namespace lrlab {

std::string pythonString(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string literal = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || byte == 0x7f) {
            literal += {'\\', 'x', digits[byte >> 4U], digits[byte & 15U]};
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
    return field.type == FieldType::Whole ? cat(static_cast<std::int64_t>(number)) : exact(number);
}

} // namespace lrlab
