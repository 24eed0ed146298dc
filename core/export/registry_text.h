#pragma once

#include <string>

namespace lrlab {

/// The kinds of curve and optimizer and the project's settings, with their fields, as the Python package's
/// `registry.json` has them.
std::string registryText();

} // namespace lrlab
