#pragma once

#include "core/formula/expression.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

// All that a formula may use, each with its value and its derivatives. In those, r is the value.
namespace lrlab::formula {

constexpr double truth(bool holds) { return holds ? 1 : 0; }

inline Slopes logSlopes(double a, double logOfBase) {
    return {1 / (a * logOfBase), 0, -1 / (a * a * logOfBase)};
}

inline Slopes powerSlopes(double a, double b, double result) {
    // At a = 0, a power that has been differentiated away must not come back as 0·∞.
    const auto term = [a](double factor, double power) {
        return factor == 0 ? 0 : factor * std::pow(a, power);
    };
    const double log = a == 0 ? 0 : std::log(a);
    return {term(b, b - 1), result * log, term(b * (b - 1), b - 2), term(1 + b * log, b - 1),
            result * log * log};
}

/// In the order of muParser's codes, from `cmLE` to `cmLOR`.
inline constexpr std::array<Operation, 13> operators{{
    {"<=", 2, [](double a, double b) { return truth(a <= b); }},
    {">=", 2, [](double a, double b) { return truth(a >= b); }},
    {"!=", 2, [](double a, double b) { return truth(a != b); }},
    {"==", 2, [](double a, double b) { return truth(a == b); }},
    {"<", 2, [](double a, double b) { return truth(a < b); }},
    {">", 2, [](double a, double b) { return truth(a > b); }},
    {"+", 2, [](double a, double b) { return a + b; }, [](double, double, double) { return Slopes{1, 1}; }},
    {"-", 2, [](double a, double b) { return a - b; }, [](double, double, double) { return Slopes{1, -1}; }},
    {"*", 2, [](double a, double b) { return a * b; },
     [](double a, double b, double) { return Slopes{b, a, 0, 1}; }},
    {"/", 2, [](double a, double b) { return a / b; },
     [](double, double b, double r) { return Slopes{1 / b, -r / b, 0, -1 / (b * b), 2 * r / (b * b)}; }},
    {"pow", 2, [](double a, double b) { return std::pow(a, b); }, powerSlopes},
    {"&&", 2, [](double a, double b) { return truth(a != 0 && b != 0); }},
    {"||", 2, [](double a, double b) { return truth(a != 0 || b != 0); }},
}};
inline constexpr std::size_t powerOperator = 10;

inline constexpr std::array functions{
    Operation{"negate", 1, [](double a, double) { return -a; },
              [](double, double, double) { return Slopes{-1}; }},
    // A NaN must not hide behind the other value.
    Operation{"min", 2, [](double a, double b) { return std::isnan(b) ? b : std::min(a, b); },
              [](double a, double b, double) { return Slopes{truth(a <= b), truth(a > b)}; }},
    Operation{"max", 2, [](double a, double b) { return std::isnan(b) ? b : std::max(a, b); },
              [](double a, double b, double) { return Slopes{truth(a >= b), truth(a < b)}; }},
    operators[powerOperator],
    Operation{"mod", 2, [](double a, double b) { return a - b * std::floor(a / b); },
              [](double a, double b, double) { return Slopes{1, -std::floor(a / b)}; }},
    Operation{"abs", 1, [](double a, double) { return std::abs(a); },
              [](double a, double, double) { return Slopes{truth(a > 0) - truth(a < 0)}; }},
    Operation{"sqrt", 1, [](double a, double) { return std::sqrt(a); },
              [](double a, double, double r) { return Slopes{0.5 / r, 0, -0.25 / (a * r)}; }},
    Operation{"exp", 1, [](double a, double) { return std::exp(a); },
              [](double, double, double r) { return Slopes{r, 0, r}; }},
    Operation{"log", 1, [](double a, double) { return std::log(a); },
              [](double a, double, double) { return logSlopes(a, 1); }},
    Operation{"ln", 1, [](double a, double) { return std::log(a); },
              [](double a, double, double) { return logSlopes(a, 1); }},
    Operation{"log2", 1, [](double a, double) { return std::log2(a); },
              [](double a, double, double) { return logSlopes(a, std::numbers::ln2); }},
    Operation{"log10", 1, [](double a, double) { return std::log10(a); },
              [](double a, double, double) { return logSlopes(a, std::numbers::ln10); }},
    Operation{"sin", 1, [](double a, double) { return std::sin(a); },
              [](double a, double, double r) { return Slopes{std::cos(a), 0, -r}; }},
    Operation{"cos", 1, [](double a, double) { return std::cos(a); },
              [](double a, double, double r) { return Slopes{-std::sin(a), 0, -r}; }},
    Operation{"tan", 1, [](double a, double) { return std::tan(a); },
              [](double, double, double r) { return Slopes{1 + r * r, 0, 2 * r * (1 + r * r)}; }},
    Operation{"asin", 1, [](double a, double) { return std::asin(a); },
              [](double a, double, double) {
                  return Slopes{1 / std::sqrt(1 - a * a), 0, a / std::pow(1 - a * a, 1.5)};
              }},
    Operation{"acos", 1, [](double a, double) { return std::acos(a); },
              [](double a, double, double) {
                  return Slopes{-1 / std::sqrt(1 - a * a), 0, -a / std::pow(1 - a * a, 1.5)};
              }},
    Operation{
        "atan", 1, [](double a, double) { return std::atan(a); },
        [](double a, double, double) { return Slopes{1 / (1 + a * a), 0, -2 * a / std::pow(1 + a * a, 2)}; }},
    Operation{"tanh", 1, [](double a, double) { return std::tanh(a); },
              [](double, double, double r) { return Slopes{1 - r * r, 0, -2 * r * (1 - r * r)}; }},
    Operation{"floor", 1, [](double a, double) { return std::floor(a); }},
    Operation{"ceil", 1, [](double a, double) { return std::ceil(a); }},
    Operation{"round", 1, [](double a, double) { return std::nearbyint(a); }}};

} // namespace lrlab::formula
