#pragma once

#include <string>

namespace lrlab {

std::string toBase64(const std::string& bytes);
std::string fromBase64(const std::string& text);

} // namespace lrlab
