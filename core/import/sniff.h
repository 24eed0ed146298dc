#pragma once

#include <filesystem>

namespace lrlab {

/// Tells a config, a table or list of rates, or one of lrlab's exports, from data to train on or a model's
/// script. Of a table it reads only the beginning.
bool looksLikeSchedule(const std::filesystem::path& path);

} // namespace lrlab
