#include "core/formula/expression.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/formula/operations.h"

#include <muParser.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lrlab {
namespace {

using formula::functions;
using formula::operators;
using formula::powerOperator;

static_assert(mu::cmLE == 0 && mu::cmLOR + 1 == operators.size() && mu::cmPOW == powerOperator);

// muParser only parses. Each function that it is given returns its own index, which tells them apart in
// the byte code.
template <std::size_t Index> double indexOfOne(double) { return Index; }
template <std::size_t Index> double indexOfTwo(double, double) { return Index; }
template <std::size_t Index> double indexOfMany(const double*, int) { return Index; }

template <std::size_t Index> void defineFunction(mu::Parser& parser) {
    constexpr std::string_view name = functions[Index].name;
    if constexpr (name == "negate") {
        parser.DefineInfixOprt("-", indexOfOne<Index>, mu::prINFIX, false);
    } else if constexpr (name == "min" || name == "max") {
        parser.DefineFun(std::string(name), indexOfMany<Index>, false);
    } else if constexpr (functions[Index].arguments == 2) {
        parser.DefineFun(std::string(name), indexOfTwo<Index>, false);
    } else {
        parser.DefineFun(std::string(name), indexOfOne<Index>, false);
    }
}

const Operation& calledFunction(const mu::SToken& call) {
    const double unused = 0;
    const double index = call.Fun.argc == 1   ? call.Fun.cb.call_fun<1>(unused)
                         : call.Fun.argc == 2 ? call.Fun.cb.call_fun<2>(unused, unused)
                                              : call.Fun.cb.call_multfun(&unused, 1);
    return functions.at(static_cast<std::size_t>(index));
}

bool isOrdering(const Operation* operation) {
    return operation && (operation->name[0] == '<' || operation->name[0] == '>');
}

/// The place of the first = that compares nothing, or of the first comma outside all brackets.
std::optional<std::size_t> firstBare(const std::string& text, char mark) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
        const bool compares = text[at + 1] == '=' || (at > 0 && std::string_view("<>!=").find(text[at - 1]) !=
                                                                    std::string_view::npos);
        if (text[at] == mark && !compares && (depth == 0 || mark == '=')) {
            return at;
        }
    }
    return std::nullopt;
}

Expression treeOf(const mu::ParserByteCode& code, const double* variables, const std::string& text) {
    std::vector<Expression> stack;
    const auto combine = [&](Expression parent, std::size_t count) {
        const auto first = stack.end() - static_cast<std::ptrdiff_t>(count);
        parent.arguments.assign(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
        stack.erase(first, stack.end());
        stack.push_back(std::move(parent));
    };
    const auto apply = [&](const Operation& operation) {
        combine({.type = Expression::Type::Operation, .operation = &operation}, operation.arguments);
    };
    for (const mu::SToken& token : std::span(code.GetBase(), code.GetSize())) {
        if (token.Cmd == mu::cmVAL) {
            stack.push_back({.number = token.Val.data2});
        } else if (token.Cmd == mu::cmVAR) {
            stack.push_back({.type = Expression::Type::Variable,
                             .variable = static_cast<std::size_t>(token.Val.ptr - variables)});
        } else if (token.Cmd <= mu::cmLOR) {
            if (isOrdering(&operators.at(token.Cmd)) && isOrdering(stack.end()[-2].operation)) {
                throw InputError("", "comparisons do not chain; write 2 < t < 4 as 2 < t && t < 4",
                                 text.find_first_of("<>", text.find_first_of("<>") + 1));
            }
            apply(operators.at(token.Cmd));
        } else if (token.Cmd == mu::cmFUNC) {
            // A count below 0 marks min and max, which take any number of values, two at a time.
            for (int left = token.Fun.argc < 0 ? -token.Fun.argc - 1 : 1; left > 0; --left) {
                apply(calledFunction(token));
            }
        } else if (token.Cmd == mu::cmENDIF) {
            combine({.type = Expression::Type::Choice}, 3);
        } else if (token.Cmd == mu::cmASSIGN) {
            throw InputError("", "a formula cannot assign with =; to compare, use ==", firstBare(text, '='));
        }
    }
    if (stack.size() != 1) {
        throw InputError("", "expected one value, got several between commas; decimals take a point",
                         firstBare(text, ','));
    }
    return std::move(stack.front());
}

/// The last opening bracket that is not closed.
std::size_t openBracket(const std::string& text) {
    std::vector<std::size_t> open{0};
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '(') {
            open.push_back(at);
        } else if (text[at] == ')' && open.size() > 1) {
            open.pop_back();
        }
    }
    return open.back();
}

std::size_t offsetOf(const mu::ParserError& error, const std::string& text) {
    switch (error.GetCode()) {
    case mu::ecMISSING_PARENS: return openBracket(text);
    case mu::ecMISSING_ELSE_CLAUSE: return text.rfind('?');
    case mu::ecUNEXPECTED_EOF: return text.size();
    default: break;
    }
    const auto reported =
        static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(error.GetPos(), 0, std::ssize(text) - 1));
    // muParser reports the start of some tokens and the end of others.
    const std::string_view token = trim(error.GetToken());
    const std::size_t start = token.empty() ? std::string::npos : text.rfind(token, reported);
    return start == std::string::npos ? reported : start;
}

std::string problemOf(const mu::ParserError& error, std::size_t offset, Strings names) {
    const std::string place = cat("at character ", offset + 1);
    const std::string token(trim(error.GetToken()));
    switch (error.GetCode()) {
    case mu::ecMISSING_PARENS: return "a bracket is not closed, " + place;
    case mu::ecMISSING_ELSE_CLAUSE: return "a ? has no :, " + place;
    case mu::ecUNEXPECTED_EOF: return "the formula ends where a value is expected";
    case mu::ecTOO_FEW_PARAMS: return cat(token, " has too few values, ", place);
    case mu::ecTOO_MANY_PARAMS: return cat(token, " has too many values, ", place);
    default: break;
    }
    if (error.GetCode() != mu::ecUNASSIGNABLE_TOKEN || token.empty() ||
        std::isalpha(static_cast<unsigned char>(token.front())) == 0) {
        return cat(token.empty() ? "cannot read what is" : "did not expect " + quote(token), " ", place);
    }
    names.emplace_back("pi");
    for (const Operation& function : std::span(functions).subspan(1)) {
        names.emplace_back(function.name);
    }
    return std::ranges::count(names, token) > 0 ? cat("expected a bracket right after ", token, ", ", place)
                                                : cat(place, ": ", unknownName("name", token, names));
}

} // namespace

double Expression::evaluate(std::span<const double> variables) const {
    switch (type) {
    case Type::Number: return number;
    case Type::Variable: return variables[variable];
    case Type::Choice: return arguments[arguments[0].evaluate(variables) != 0 ? 1 : 2].evaluate(variables);
    case Type::Operation: break;
    }
    return operation->apply(arguments[0].evaluate(variables),
                            arguments.size() > 1 ? arguments[1].evaluate(variables) : 0);
}

Expression parseFormula(const std::string& text, const Strings& variables) {
    if (trim(text).empty() || text.size() > limits::formulaCharacters) {
        throw InputError("", cat("expected a formula of 1 to ", limits::formulaCharacters,
                                 " characters, got ", trim(text).empty() ? 0 : text.size()));
    }
    if (const std::size_t stray = text.find_first_of(std::string_view("\0\"", 2));
        stray != std::string::npos) {
        throw InputError(
            "", cat("did not expect ", quote(text.substr(stray, 1)), " at character ", stray + 1), stray);
    }
    std::vector<double> places(variables.size());
    try {
        mu::Parser parser;
        parser.ClearFun();
        parser.ClearConst();
        parser.ClearInfixOprt();
        parser.EnableOptimizer(false);
        parser.DefineConst("pi", std::numbers::pi);
        [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            (defineFunction<Index>(parser), ...);
        }(std::make_index_sequence<functions.size()>());
        for (std::size_t i = 0; i < variables.size(); ++i) {
            parser.DefineVar(variables[i], &places[i]);
        }
        // Python's power, kept as long so that positions stay right.
        parser.SetExpr(replaceAll(text, "**", "^ "));
        parser.Eval();
        return treeOf(parser.GetByteCode(), places.data(), text);
    } catch (const mu::ParserError& error) {
        const std::size_t offset = offsetOf(error, text);
        throw InputError("", problemOf(error, offset, variables), offset);
    }
}

} // namespace lrlab
