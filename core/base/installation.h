#pragma once

#include <filesystem>

namespace lrlab {

/// The folder of the running program, with links resolved. What is installed with it is found from there, so
/// that an installation can be moved. Empty where the system does not say.
std::filesystem::path programFolder();

} // namespace lrlab
