#pragma once

#include "core/base/text.h"

#include <span>

namespace lrlab {

/// The first and second derivatives of an operation by its arguments, a and b.
struct Slopes {
    double a = 0;
    double b = 0;
    double aa = 0;
    double ab = 0;
    double bb = 0;
};

/// An operator or a function that formulas may use.
struct Operation {
    const char* name;
    std::size_t arguments;
    double (*apply)(double, double);
    /// Null for one that is flat wherever it does not jump.
    Slopes (*slopes)(double a, double b, double result) = nullptr;
};

/// A user's formula as a tree. It holds numbers, known variables and known operations, and none of their
/// text.
/// muParser only parses, so no character of a formula reaches an export.
struct Expression {
    enum class Type : std::uint8_t { Number, Variable, Operation, Choice };

    Type type = Type::Number;
    double number = 0;
    /// An index into the names that it was parsed with.
    std::size_t variable = 0;
    const Operation* operation = nullptr;
    /// Those of a choice are its condition and its two values.
    std::vector<Expression> arguments;

    double evaluate(std::span<const double> variables) const;
};

/// Throws an InputError, with no field, that names the character at fault.
Expression parseFormula(const std::string& text, const Strings& variables);

} // namespace lrlab
