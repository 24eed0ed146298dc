#pragma once

#include <cstddef>
#include <cstdint>

namespace lrlab {

/// One optimizer update, counted from 0, or a count of them.
using Step = std::int64_t;

namespace limits {

inline constexpr Step scheduleSteps = 100'000'000;
inline constexpr Step runSteps = 10'000'000;
inline constexpr std::size_t groups = 1024;
inline constexpr std::size_t racers = 24;
inline constexpr std::size_t projectBytes = std::size_t{256} << 20;
inline constexpr std::size_t optimizerStages = 64;
inline constexpr std::size_t formulaCharacters = 4096;
inline constexpr std::size_t jsonDepth = 64;
inline constexpr std::size_t jsonKeys = 20'000;
inline constexpr std::size_t messageBytes = std::size_t{8} << 20;
/// Whole numbers travel as doubles, which are exact up to here.
inline constexpr double wholeNumber = 9'007'199'254'740'991.0;

} // namespace limits
} // namespace lrlab
