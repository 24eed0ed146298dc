#pragma once

#include <cstdint>

// The loops of a convolution block over one image. Pixels come row after row, each with all its channels.
namespace lrlab {

struct ImageSize {
    std::int64_t height = 0;
    std::int64_t width = 0;
    /// A multiple of `packWidth`, but for the image that `unfoldPatches` reads.
    std::int64_t channels = 0;

    std::int64_t pixels() const { return height * width; }
    std::int64_t values() const { return pixels() * channels; }
    std::int64_t rowValues() const { return width * channels; }
    ImageSize halved() const { return {height / 2, width / 2, channels}; }
    ImageSize bordered() const { return {height + 2, width + 2, channels}; }
};

/// Writes each pixel's 3 × 3 neighbourhood as a row. It may read and write up to a pack's width too far.
void unfoldPatches(const float* bordered, ImageSize size, float* patches);
/// Adds up each pixel's part of the patches that it is in.
void foldPatches(const float* patches, ImageSize size, float* image);

/// Each channel's mean, and then each channel's sum of squares about it.
void measureChannels(const float* image, ImageSize size, float* moments);

/// Keeps the value of each 2 × 2 window that is largest once it is multiplied by its channel's `signs`.
/// Normalising and ReLU keep that order, so they need only look at a quarter of the values.
void pool(const float* image, ImageSize size, const float* signs, float* pooled);

/// How a block turns each channel of a pooled value v into its output: ReLU((v − mean)·scale + bias).
struct Normalising {
    const float* mean;
    const float* scale;
    const float* bias;
};

/// `rowStride` is that of `output`.
void activate(const float* pooled, ImageSize size, Normalising by, float* output, std::int64_t rowStride);

/// Zeroes the gradient where ReLU gave 0. `sums` gets each channel's sum of the gradient, and then that of
/// the gradient times (v − mean).
void backThroughActivation(const float* pooled, ImageSize size, Normalising by, float* gradient, float* sums);

/// The gradient of the convolution's output v: offset + slope·(v − mean) through the batch's statistics, and
/// scale·gradient more at the value that each window kept.
void backThroughNormalising(const float* image, ImageSize size, const float* pooled, const float* gradient,
                            Normalising by, const float* offset, const float* slope, float* imageGradient);

} // namespace lrlab
