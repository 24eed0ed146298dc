#include "core/formula/python_expression.h"

#include <algorithm>
#include <map>

namespace lrlab {
namespace {

/// Python raises where C++ passes through infinity, as min(1, 1 / t) does at step 0.
const std::map<std::string, std::string, std::less<>>& helpers() {
    static const std::map<std::string, std::string, std::less<>> all{
        {"divide", R"(def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)
)"},
        {"power", R"(def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.inf if base >= 0 else math.nan
)"},
        {"exp", R"(def exp(x: float) -> float:
    return math.exp(x) if x < 709.78 else math.inf
)"},
        {"logarithm", R"(def logarithm(function: Callable[[float], float], x: float) -> float:
    return function(x) if x else -math.inf
)"},
        {"sqrt", R"(def sqrt(x: float) -> float:
    return math.sqrt(x) if x >= 0 else math.nan
)"},
        {"whole", R"(def whole(rounding: Callable[[float], int], x: float) -> float:
    return float(rounding(x)) if math.isfinite(x) else x
)"},
        {"mod", R"(def mod(a: float, b: float) -> float:
    return a - b * math.floor(a / b)
)"}};
    return all;
}

enum Binding : std::uint8_t { Loosest, Comparison, Sum, Product, Tightest };

struct Code {
    std::string text;
    Binding binding = Tightest;

    std::string within(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }
};

class Translator {
public:
    Translator(const Strings& variables, Strings& definitions)
        : variables_(variables), definitions_(definitions) {}

    Code translate(const Expression& expression) {
        if (expression.type == Expression::Type::Number) {
            return {exact(expression.number)};
        }
        if (expression.type == Expression::Type::Variable) {
            return {variables_[expression.variable]};
        }
        std::vector<Code> parts;
        parts.reserve(expression.arguments.size());
        for (const Expression& argument : expression.arguments) {
            parts.push_back(translate(argument));
        }
        if (expression.type == Expression::Type::Choice) {
            return {cat(parts[1].within(Comparison), " if ", parts[0].within(Comparison), " else ",
                        parts[2].text),
                    Loosest};
        }
        const std::string name = expression.operation->name;
        if (name == "negate") {
            // The step is an integer, and integers have no negative zero.
            const bool literal = expression.arguments[0].type == Expression::Type::Number;
            return {literal ? "-" + parts[0].text : cat("-float(", parts[0].text, ")"), Product};
        }
        return parts.size() == 1 ? call(name, parts[0].text)
                                 : binary(name, parts[0], parts[1], expression.arguments[1]);
    }

private:
    Code binary(const std::string& name, const Code& left, const Code& right, const Expression& second) {
        if (name == "&&" || name == "||") {
            return {cat("bool(", left.within(Comparison), name == "&&" ? " and " : " or ",
                        right.within(Comparison), ")")};
        }
        const bool safeDivisor = second.type == Expression::Type::Number && second.number != 0;
        if (name == "+" || name == "-" || name == "*" ||
            (name == "/" && (safeDivisor || right.text == "total"))) {
            const bool sum = name == "+" || name == "-";
            return {
                cat(left.within(sum ? Sum : Product), " ", name, " ", right.within(sum ? Product : Tightest)),
                sum ? Sum : Product};
        }
        if (name.find_first_of("<>=") != std::string::npos) {
            return {cat(left.within(Sum), " ", name, " ", right.within(Sum)), Comparison};
        }
        return call(name == "/" ? "divide" : (name == "pow" ? "power" : name), left.text + ", " + right.text);
    }

    Code call(const std::string& name, const std::string& arguments) {
        if (name == "ln" || name == "log" || name == "log2" || name == "log10") {
            return call("logarithm", cat("math.", name == "ln" ? "log" : name, ", ", arguments));
        }
        if (name == "floor" || name == "ceil" || name == "round") {
            return call("whole", cat(name == "round" ? "" : "math.", name, ", ", arguments));
        }
        const auto helper = helpers().find(name);
        if (helper != helpers().end() && std::ranges::count(definitions_, helper->second) == 0) {
            definitions_.push_back(helper->second);
        }
        const bool bare = helper != helpers().end() || name == "min" || name == "max" || name == "abs";
        return {cat(bare ? "" : "math.", name, "(", arguments, ")")};
    }

    const Strings& variables_;
    Strings& definitions_;
};

} // namespace

std::string pythonExpression(const Expression& expression, const Strings& variables, Strings& definitions) {
    return Translator(variables, definitions).translate(expression).within(Product);
}

} // namespace lrlab
