#include "core/schema/field.h"

#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

std::string boundText(double value) {
    const bool whole = std::abs(value) <= limits::wholeNumber && std::floor(value) == value;
    return whole ? grouped(static_cast<std::int64_t>(value)) : exact(value);
}

bool wantsWholes(const Field& field) {
    return field.type == FieldType::Whole || field.type == FieldType::Wholes;
}

std::string oneNumber(const Field& field) {
    return (wantsWholes(field) ? "a whole number" : "a number") + field.bounds.words();
}

bool allows(const Field& field, double number) {
    return field.bounds.holds(number) && (!wantsWholes(field) || std::floor(number) == number);
}

[[noreturn]] void refuseNumber(const Field& field, double number, const std::string& path) {
    throw InputError(path, cat("expected ", oneNumber(field), ", got ", boundText(number)));
}

void checkCount(const Field& field, std::size_t count, const char* noun, const std::string& path) {
    if (count < field.fewestItems || count > field.mostItems) {
        const bool few = count < field.fewestItems;
        const auto limit = static_cast<std::int64_t>(few ? field.fewestItems : field.mostItems);
        const char* side = few ? "at least " : "at most ";
        throw InputError(path,
                         cat("expected ", field.fewestItems == field.mostItems ? "" : side,
                             counted(limit, noun), ", got ", count == 0 ? "an empty list" : cat(count)));
    }
}

void checkList(const Field& field, const Numbers& numbers, const std::string& path) {
    checkCount(field, numbers.size(), "number", path);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!allows(field, numbers[i])) {
            refuseNumber(field, numbers[i], itemPath(path, i));
        }
    }
}

void checkPoints(const Field& field, const Points& points, const std::string& path) {
    checkCount(field, points.size(), "point", path);
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!allows(field, points[i].value)) {
            refuseNumber(field, points[i].value, itemPath(path, i) + ".value");
        }
        if (std::ranges::count(field.choices, points[i].shape) == 0) {
            throw InputError(itemPath(path, i) + ".shape",
                             unknownName("choice", points[i].shape, field.choices));
        }
    }
}

} // namespace

std::string Bounds::words() const {
    if (std::isfinite(low) && std::isfinite(high) && !lowExcluded && !highExcluded) {
        return cat(" from ", boundText(low), " to ", boundText(high));
    }
    Strings sides;
    if (std::isfinite(low)) {
        sides.push_back((lowExcluded ? " above " : " of at least ") + boundText(low));
    }
    if (std::isfinite(high)) {
        sides.push_back((highExcluded ? " below " : " at most ") + boundText(high));
    }
    return join(sides, " and");
}

std::string expectation(const Field& field) {
    switch (field.type) {
    case FieldType::Number:
    case FieldType::Whole: return oneNumber(field);
    case FieldType::Flag: return "true or false";
    case FieldType::Choice: return "one of " + join(field.choices, ", ");
    case FieldType::Text: return "text in quotes";
    case FieldType::Path: return "a path";
    case FieldType::Numbers: return "a list of numbers" + field.bounds.words();
    case FieldType::Wholes: return "a list of whole numbers" + field.bounds.words();
    case FieldType::Duration:
        return R"(a whole number of steps, a share such as "10%" or epochs such as "2ep")";
    case FieldType::Durations: return R"(a list of steps, shares or epochs, such as [100, "50%", "2ep"])";
    case FieldType::Points: return R"(a list of points such as [{"at": 0, "value": 0.1}])";
    case FieldType::Texts: return R"(a list of names such as ["id"])";
    }
    return {};
}

Step stepsOf(const Field& field, const Duration& duration, const Timeline& timeline) {
    const Step steps = duration.steps(timeline, field.name);
    if (static_cast<double>(steps) < field.bounds.low) {
        const bool inSteps = duration.unit() == Duration::Unit::Steps;
        throw InputError(field.name,
                         cat("expected at least ", counted(static_cast<Step>(field.bounds.low), "step"),
                             ", got ", duration.text(),
                             inSteps ? "" : ", which is " + counted(steps, "step")));
    }
    return steps;
}

void checkValue(const Field& field, const Value& value, const std::string& path) {
    if (const auto* number = std::get_if<double>(&value); number && !allows(field, *number)) {
        refuseNumber(field, *number, path);
    }
    if (const auto* numbers = std::get_if<Numbers>(&value)) {
        checkList(field, *numbers, path);
    }
    if (const auto* points = std::get_if<Points>(&value)) {
        checkPoints(field, *points, path);
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        if (field.type == FieldType::Choice &&
            std::ranges::find(field.choices, *text) == field.choices.end()) {
            throw InputError(path, unknownName("choice", *text, field.choices));
        }
        if (field.type == FieldType::Path && text->empty()) {
            throw InputError(path, "expected a path, got empty text");
        }
    }
}

Field wholeField(const char* name, const char* label, const char* help, std::optional<Value> fallback,
                 Bounds bounds, const char* placeholder) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Whole,
            .fallback = std::move(fallback),
            .bounds = bounds,
            .placeholder = placeholder};
}

} // namespace lrlab
