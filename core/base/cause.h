#pragma once

#include <exception>
#include <string>

namespace lrlab {

/// The error's message for a user. Those of the standard library and the JSON library are put in plain words.
std::string causeOf(const std::exception& error);

} // namespace lrlab
