#pragma once

#include <array>
#include <cstdint>

namespace lrlab {

/// Chosen by the client, above 0, and never used twice with one engine.
using RunId = std::int64_t;

/// Unique in this process.
RunId newRunId();

enum class RunStatus : std::uint8_t { Finished, Diverged, Stopped };

inline const char* statusName(RunStatus status) {
    return std::array{"finished", "diverged", "stopped"}[static_cast<std::size_t>(status)];
}

} // namespace lrlab
