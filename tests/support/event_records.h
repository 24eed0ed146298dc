#pragma once

#include "core/base/limits.h"

#include <filesystem>
#include <string>

// TensorBoard's records, for logs that are too large or too odd to record with its own writer.
namespace lrlab::test {

/// With its length and both checksums.
std::string eventRecord(std::string_view message);
std::string scalarRecord(std::string_view tag, Step step, double value, double time = 0);

void appendTo(const std::filesystem::path& file, std::string_view bytes);

} // namespace lrlab::test
