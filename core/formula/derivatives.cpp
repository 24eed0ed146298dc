#include "core/formula/derivatives.h"

#include <algorithm>

namespace lrlab {
namespace {

Jet chained(double value, const Slopes& slopes, const Jet& a, const Jet& b) {
    // An argument that does not move has no say, even where its slope is not a number.
    const auto times = [](double slope, double change) { return change == 0 ? 0 : slope * change; };
    const auto first = [&](std::size_t i) {
        return times(slopes.a, a.gradient[i]) + times(slopes.b, b.gradient[i]);
    };
    const auto second = [&](double Jet::* part, std::size_t i, std::size_t j) {
        return times(slopes.a, a.*part) + times(slopes.b, b.*part) +
               times(slopes.aa, a.gradient[i] * a.gradient[j]) +
               times(slopes.bb, b.gradient[i] * b.gradient[j]) +
               times(slopes.ab, a.gradient[i] * b.gradient[j] + a.gradient[j] * b.gradient[i]);
    };
    return {
        value, {first(0), first(1)}, second(&Jet::xx, 0, 0), second(&Jet::xy, 0, 1), second(&Jet::yy, 1, 1)};
}

} // namespace

Jet differentiate(const Expression& expression, std::span<const double> variables) {
    const std::vector<Expression>& arguments = expression.arguments;
    switch (expression.type) {
    case Expression::Type::Number: return {expression.number};
    case Expression::Type::Variable:
        return {variables[expression.variable],
                {expression.variable == 0 ? 1.0 : 0.0, expression.variable == 1 ? 1.0 : 0.0}};
    case Expression::Type::Choice:
        return differentiate(arguments[arguments[0].evaluate(variables) != 0 ? 1 : 2], variables);
    case Expression::Type::Operation: break;
    }
    const Operation& operation = *expression.operation;
    const Jet a = differentiate(arguments[0], variables);
    const Jet b = arguments.size() > 1 ? differentiate(arguments[1], variables) : Jet();
    const double value = operation.apply(a.value, b.value);
    return operation.slopes ? chained(value, operation.slopes(a.value, b.value, value), a, b) : Jet{value};
}

} // namespace lrlab
