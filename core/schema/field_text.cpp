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
    return field.shownAs == ShownAs::PeakDividedByIt ? brief(spec.number("peak") / number, 5)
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

/// A count as people type it: `50000`, `50,000`, `50.000`, `50_000`, `50k` or `1.5M`.
std::optional<double> readCount(std::string_view text) {
    std::string digits(trim(text));
    const bool pointsGroup = digits.find('.') <= 3;
    const auto separates = [&](std::size_t at) {
        return std::string_view(pointsGroup ? ".,_ " : ",_ ").find(digits[at]) != std::string_view::npos &&
               digits.find_first_not_of("0123456789", at + 1) == std::string::npos;
    };
    for (std::size_t end = digits.size(); end > 4 && digits[0] != '0' && separates(end - 4); end -= 4) {
        digits.erase(end - 4, 1);
    }
    const double multiple = digits.ends_with('k') ? 1e3 : (digits.ends_with('M') ? 1e6 : 1);
    const std::optional<double> number =
        parseNumber(digits.substr(0, digits.size() - (multiple > 1 ? 1 : 0)));
    return number && multiple > 1 ? std::optional(roundToDigits(*number * multiple, 15)) : number;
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
    const bool hasPoints = text.find('.') != std::string_view::npos;
    if (hasLines && !lines.front().ends_with(',') &&
        split(lines.front(), hasPoints ? "\t;," : "\t;").size() > 1) {
        throw InputError(
            "", "expected one column of numbers, got several; copy one, or import the table as a file");
    }
    // In a column, or with semicolons or tabs between the numbers, commas are decimal commas.
    const bool isColumn = hasLines && !hasPoints && !lines.front().ends_with(',');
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
    // Where the items are set apart by more than a comma, a bare comma is within a number.
    const bool spaced = text.find(", ") != std::string_view::npos ||
                        text.find(';') != std::string_view::npos ||
                        text.find(",00") != std::string_view::npos;
    for (const std::string& piece :
         split(replaceAll(std::string(text), spaced ? ", " : ",", ";"), ";\n[]\"")) {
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

double readShareOfPeak(const Spec& spec, const Field& field, std::string_view text) {
    const bool divides = field.shownAs == ShownAs::PeakDividedByIt;
    const double percent =
        typedNumber(text.substr(0, text.size() - 1), divides ? Bounds::above(0) : Bounds::atLeast(0));
    return roundToDigits(divides ? 100 / percent : spec.number("peak") * percent / 100, shownDigits);
}

Value readText(const Spec& spec, const Field& field, std::string_view text) {
    // A script may well print a seed as 1.000.
    const bool isCount = field.type == FieldType::Whole && (field.name != "seed" || !parseNumber(text));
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
    case FieldType::Texts: return split(text, ";\n");
    case FieldType::Number:
    case FieldType::Whole:
        if (field.shownAs == ShownAs::Percent) {
            return readPercent(field, text);
        }
        if (text.ends_with('%') && spec.find("peak") &&
            (field.name == "end" || field.shownAs == ShownAs::PeakDividedByIt)) {
            return readShareOfPeak(spec, field, text);
        }
        if (field.shownAs == ShownAs::PeakDividedByIt) {
            return roundToDigits(spec.number("peak") / typedNumber(text, Bounds::above(0)), shownDigits);
        }
        if (const auto number = isCount ? readCount(text) : parseNumber(text)) {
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
    const std::optional<double> count = readCount(text.substr(0, text.find("step")));
    const std::optional<Duration> duration =
        count ? Duration::of(*count, Duration::Unit::Steps) : Duration::parse(text);
    if (!duration) {
        refuse("a whole number of steps, a share such as 10% or epochs such as 2ep", text);
    }
    return *duration;
}

Step typedSteps(std::string_view text) {
    const Field field{.type = FieldType::Whole, .bounds = Bounds::between(1, limits::scheduleSteps)};
    const std::optional<double> count = readCount(text.substr(0, text.find("step")));
    if (!count) {
        refuse(expectation(field), text);
    }
    checkValue(field, *count, "");
    return static_cast<Step>(*count);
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
                   [](const Strings& names) { return join(names, "; "); },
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
