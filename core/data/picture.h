#pragma once

#include "core/data/data_source.h"

namespace lrlab {

/// Pixels that lie elsewhere, in any order.
struct PictureView {
    /// The first channel of the top left pixel.
    const std::uint8_t* origin = nullptr;
    /// Channels (1 or 3), height and width.
    Shape shape;
    /// From one channel, line and column to the next.
    Shape steps;
};

/// Crops the picture's middle to the proportions of `shape` and scales it to that, each new pixel the mean of
/// the area that it covers. Writes one channel after another.
void fitPicture(const PictureView& picture, const Shape& shape, std::uint8_t* into);

} // namespace lrlab
