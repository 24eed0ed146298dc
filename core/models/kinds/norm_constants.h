#pragma once

// PyTorch's defaults.
namespace lrlab {

inline constexpr double normEpsilon = 1e-5;
inline constexpr double batchNormMomentum = 0.1;

} // namespace lrlab
