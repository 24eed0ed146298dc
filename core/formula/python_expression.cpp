#include "core/formula/python_expression.h"

#include <algorithm>

namespace lrlab {
namespace {

enum Binding : std::uint8_t { Loosest, Comparison, Sum, Product, Tightest };

struct Code {
    std::string text;
    Binding binding = Tightest;

    std::string within(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }
};

class Translator {
public:
    explicit Translator(const Strings& variables) : variables_(variables) {}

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
    static Code binary(const std::string& name, const Code& left, const Code& right,
                       const Expression& second) {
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
        return call(name == "/" ? "divide" : (name == "pow" ? "raised" : name),
                    left.text + ", " + right.text);
    }

    static Code call(const std::string& name, const std::string& arguments) {
        static const Strings partial{"exp", "sqrt", "ln", "log", "log2", "log10", "asin", "acos"};
        static const Strings bare{"divide", "raised", "mod", "min", "max", "abs"};
        if (std::ranges::count(partial, name) > 0) {
            return {cat("anywhere(math.", name == "ln" ? "log" : name, ", ", arguments, ")")};
        }
        if (name == "floor" || name == "ceil" || name == "round") {
            return {cat("whole(", name == "round" ? "" : "math.", name, ", ", arguments, ")")};
        }
        return {cat(std::ranges::count(bare, name) > 0 ? "" : "math.", name, "(", arguments, ")")};
    }

    const Strings& variables_;
};

} // namespace

std::string pythonExpression(const Expression& expression, const Strings& variables) {
    return Translator(variables).translate(expression).within(Product);
}

} // namespace lrlab
