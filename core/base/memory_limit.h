#pragma once

#include <filesystem>

namespace lrlab {

/// The bytes that this process can hope for: the machine's, or less under the limit of its container or its
/// Slurm job. `root` is where /proc and /sys are.
double memoryLimit(const std::filesystem::path& root = "/");

} // namespace lrlab
