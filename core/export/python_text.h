#pragma once

#include "core/schema/field.h"

namespace lrlab {

/// A user's text as a literal that no content can break out of.
std::string pythonString(std::string_view text);

/// The value of an optimizer's option.
std::string pythonValue(const Field& field, const Value& value);

} // namespace lrlab
