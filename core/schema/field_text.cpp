#include "core/schema/field_text.h"

#include "core/base/input_error.h"
#include "core/base/overloaded.h"

namespace lrlab {
namespace {

/// Enough for anything typed, and few enough to hide the last bits of a quotient.
constexpr int shownDigits = 12;

[[noreturn]] void refuse(const std::string& expected, std::string_view text) {
    throw InputError("", cat("expected ", expected, ", got ", trim(text).empty() ? "nothing" : quote(text)));
}

std::string numberText(const Spec& spec, const Field& field, double number) {
    if (field.type == FieldType::Whole || field.type == FieldType::Wholes) {
        return exactDecimal(number);
    }
    if (field.shownAs == ShownAs::Percent) {
        return brief(number * 100, shownDigits) + " %";
    }
    return field.shownAs == ShownAs::PeakDividedByIt ? brief(spec.number("peak") / number, 3)
                                                     : brief(number, shownDigits);
}

double readPercent(const Field& field, std::string_view text) {
    Bounds percent = field.bounds;
    percent.low *= 100;
    percent.high *= 100;
    const std::optional<double> number =
        parseNumber(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
    if (!number || !percent.holds(*number)) {
        refuse("a percentage" + percent.words(), text);
    }
    // The file spells 30 % as 0.3, so people type that too.
    const bool isShare = !text.ends_with('%') && *number < 1 && field.bounds.holds(*number);
    return isShare ? *number : roundToDigits(*number / 100, shownDigits);
}

Numbers readList(const Field& field, std::string_view text) {
    // In a column, or with semicolons or tabs between the numbers, commas are decimal commas.
    const bool isColumn =
        text.find('\n') != std::string_view::npos && text.find_first_of(".[") == std::string_view::npos;
    const bool decimalCommas = isColumn || text.find_first_of(";\t") != std::string_view::npos;
    Numbers numbers;
    for (const std::string& piece : split(text, decimalCommas ? "; \t\r\n[]()" : ", \r\n[]()")) {
        const std::optional<double> number = parseNumber(piece);
        if (!number) {
            refuse(expectation(field), piece);
        }
        numbers.push_back(*number);
    }
    return numbers;
}

Value readText(const Spec& spec, const Field& field, std::string_view text) {
    switch (field.type) {
    case FieldType::Flag: return text == "true";
    case FieldType::Choice:
    case FieldType::Text:
    case FieldType::Path: return std::string(text);
    case FieldType::Numbers:
    case FieldType::Wholes: return readList(field, text);
    case FieldType::Duration:
        if (const auto duration = Duration::parse(text)) {
            return *duration;
        }
        break;
    case FieldType::Number:
    case FieldType::Whole:
        if (field.shownAs == ShownAs::Percent) {
            return readPercent(field, text);
        }
        if (field.shownAs == ShownAs::PeakDividedByIt) {
            return roundToDigits(spec.number("peak") / typedNumber(text, Bounds::above(0)), shownDigits);
        }
        if (const auto number = parseNumber(text)) {
            return *number;
        }
        break;
    }
    refuse(expectation(field), text);
}

} // namespace

double typedNumber(std::string_view text, const Bounds& bounds) {
    const std::optional<double> number = parseNumber(text);
    if (!number || !bounds.holds(*number)) {
        refuse("a number" + bounds.words(), text);
    }
    return *number;
}

std::string fieldText(const Spec& spec, const Field& field) {
    const Value* value = spec.find(field.name);
    if (!value) {
        return {};
    }
    const auto list = [&](const Numbers& numbers) {
        Strings items;
        for (const double number : numbers) {
            items.push_back(numberText(spec, field, number));
        }
        return join(items, ", ");
    };
    return std::visit(Overloaded{list, [&](double number) { return numberText(spec, field, number); },
                                 [](bool flag) { return std::string(flag ? "true" : "false"); },
                                 [](const std::string& text) { return text; },
                                 [](const Duration& duration) { return duration.label(); }},
                      *value);
}

Spec withFieldText(const Spec& spec, const Field& field, std::string_view text) {
    text = trim(text);
    const bool isList = field.type == FieldType::Numbers || field.type == FieldType::Wholes;
    if (text.empty() && !isList && !field.required) {
        return spec.with(field.name, std::nullopt);
    }
    const Value value = readText(spec, field, text);
    checkValue(field, value, "");
    return spec.with(field.name, value);
}

} // namespace lrlab
