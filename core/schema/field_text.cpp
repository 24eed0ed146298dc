#include "core/schema/field_text.h"

#include "core/base/input_error.h"
#include "core/base/overloaded.h"

#include <functional>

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

/// What lies between the brackets of `rates = np.array([…])`, or under the heading of a column.
std::string_view listBody(std::string_view text) {
    const std::size_t open = text.find('[');
    const std::size_t close = text.rfind(']');
    if (open < close && close != std::string_view::npos) {
        return text.substr(open, close - open + 1);
    }
    const std::size_t lineEnd = text.find('\n');
    const bool headed = lineEnd != std::string_view::npos &&
                        std::isalpha(static_cast<unsigned char>(text[0])) != 0 && !text.starts_with("nan") &&
                        !text.starts_with("inf");
    return headed ? text.substr(lineEnd + 1) : text;
}

Numbers readList(const Field& field, std::string_view whole) {
    const std::string_view text = trim(listBody(whole));
    const bool hasLines = text.find('\n') != std::string_view::npos && !text.starts_with('[');
    const Strings lines = split(text, "\n");
    if (hasLines && split(lines.front(), "\t;").size() > 1) {
        throw InputError(
            "", "expected one column of numbers, got several; copy one, or import the table as a file");
    }
    // In a column, or with semicolons or tabs between the numbers, commas are decimal commas.
    const bool isColumn =
        hasLines && text.find('.') == std::string_view::npos && !lines.front().ends_with(',');
    const bool decimalCommas =
        isColumn || (!text.starts_with('[') && text.find_first_of(";\t") != std::string_view::npos);
    Numbers numbers;
    for (const std::string& piece : split(text, decimalCommas ? "; \t\r\n[]()" : ", \t\r\n[]()")) {
        const std::optional<double> number = parseNumber(piece);
        if (!number) {
            refuse(expectation(field), piece);
        }
        numbers.push_back(*number);
    }
    return numbers;
}

Durations readDurations(std::string_view text) {
    Durations durations;
    for (const std::string& piece : split(text, ",;\n[]\"")) {
        durations.push_back(typedDuration(piece));
    }
    return durations;
}

Points readPoints(std::string_view text) {
    Points points;
    for (const std::string& piece : split(text, ";\n")) {
        points.push_back(typedPoint(piece));
    }
    return points;
}

template <class Items, class Text>
std::string joined(const Items& items, const char* separator, const Text& text) {
    Strings texts;
    texts.reserve(items.size());
    for (const auto& item : items) {
        texts.push_back(text(item));
    }
    return join(texts, separator);
}

Value readText(const Spec& spec, const Field& field, std::string_view text) {
    switch (field.type) {
    case FieldType::Flag: return text == "true";
    case FieldType::Choice:
    case FieldType::Text:
    case FieldType::Path: return std::string(text);
    case FieldType::Numbers:
    case FieldType::Wholes: return readList(field, text);
    case FieldType::Duration: return typedDuration(text);
    case FieldType::Durations: return readDurations(text);
    case FieldType::Points: return readPoints(text);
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

Duration typedDuration(std::string_view text) {
    const std::optional<Duration> duration = Duration::parse(text);
    if (!duration) {
        refuse(expectation({.type = FieldType::Duration}), text);
    }
    return *duration;
}

std::string pointText(const Point& point) {
    return cat(point.at.text(), ": ", brief(point.value, shownDigits),
               point.shape == Point().shape ? "" : " " + point.shape);
}

Point typedPoint(std::string_view text) {
    const Strings halves = split(text, ":");
    const Strings after = halves.size() == 2 ? split(halves[1], " ") : Strings();
    if (after.empty() || after.size() > 2) {
        refuse("a place, a value and perhaps a shape, such as 10%: 3e-4 cosine", text);
    }
    return {typedDuration(halves[0]), typedNumber(after[0], {}),
            after.size() == 2 ? after[1] : Point().shape};
}

std::string fieldText(const Spec& spec, const Field& field) {
    const Value* value = spec.find(field.name);
    if (!value) {
        return {};
    }
    const auto number = [&](double amount) { return numberText(spec, field, amount); };
    return std::visit(
        Overloaded{number, [&](const Numbers& numbers) { return joined(numbers, ", ", number); },
                   [](const Durations& all) { return joined(all, ", ", std::mem_fn(&Duration::text)); },
                   [](const Points& points) { return joined(points, "; ", pointText); },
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
