#pragma once

namespace lrlab {

/// `evenlySpaced` for exports, operation for operation, so that both give the same doubles.
inline constexpr const char* pythonEvenlySpaced =
    R"(def evenly_spaced(first: float, last: float, count: int, index: int) -> float:
    """Value `index` of `count` evenly spaced ones, both ends included."""
    if index == 0:
        return first
    if index == count - 1:
        return last
    return first + (last - first) * (index / (count - 1))
)";

} // namespace lrlab
