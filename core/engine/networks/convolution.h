#pragma once

#include <ATen/core/Tensor.h>

namespace lrlab {

/// A 3 × 3 convolution that keeps the images' size, and whose weights' gradient is a product of matrices.
/// cuDNN's own gradient either adds up in any order, so that a seed would not repeat, or takes as long as all
/// the rest of a step. The images' patches are written out, about `mostPatchValues` of them at a time.
at::Tensor convolvedForGpu(const at::Tensor& images, const at::Tensor& kernel,
                           std::int64_t mostPatchValues = 16'000'000);

} // namespace lrlab
