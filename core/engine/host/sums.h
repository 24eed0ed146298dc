#pragma once

#include <ATen/core/Tensor.h>

// Over a slice of the flat buffers in host memory.
namespace lrlab {

/// Of `values`, or of their difference from `less`. A NaN does not count.
double sumOfSquares(const at::Tensor& values, const at::Tensor* less = nullptr);

/// As `clipGradient`, without allocating.
void clipOnHost(const at::Tensor& gradient, double limit);

/// Moves `values` by that share of the way to `target`.
void moveOnHost(const at::Tensor& values, const at::Tensor& target, double share);

} // namespace lrlab
