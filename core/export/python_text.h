#pragma once

#include "core/schema/field.h"

// Pieces of Python. One that is too long for a line indented `depth` times is broken, an item a line.
namespace lrlab {

/// Names and the code of their values. An argument with no name is positional.
using Keywords = std::vector<std::pair<std::string, std::string>>;

/// Always a float: some optimizers refuse an int.
std::string pythonNumber(double value);

/// A user's text as a literal that no content can break out of.
std::string pythonString(std::string_view text);
std::string pythonStrings(const Strings& texts);

/// The names that the code uses, in order, but for attributes and what is in strings and comments.
Strings namesIn(std::string_view code);

/// All eight, in lower case.
std::string hexDigits(std::uint32_t value);

/// `lead` is what comes before it on its line.
std::string pythonList(const std::string& lead, const Strings& items, std::size_t depth = 0);
std::string pythonDictionary(const std::string& lead, const Keywords& entries, std::size_t depth = 0);
std::string pythonCall(const std::string& callee, const Keywords& arguments, std::size_t depth = 0);

/// The value of an optimizer's option.
std::string pythonValue(const Field& field, const Value& value);

} // namespace lrlab
