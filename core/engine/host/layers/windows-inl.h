// The 2 × 2 windows of max-pooling. It has Highway's guard, as packs-inl.h has.
#if defined(LRLAB_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LRLAB_WINDOWS_INL_H
#undef LRLAB_WINDOWS_INL_H
#else
#define LRLAB_WINDOWS_INL_H
#endif

#include "core/engine/host/layers/packs-inl.h"

#include <array>

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {

/// A pack of channels in each of a window's pixels.
struct Window {
    static constexpr int size = 4;
    std::array<float*, size> pixels;
    std::int64_t channel;
    /// Where its result lies in the pooled images.
    std::int64_t pooled;
};

/// The largest of a window's values times `sign`, and the number of its pixel.
struct Winner {
    Pack value;
    Pack pixel;
};

HWY_INLINE Winner winnerOf(const Window& window, Pack sign) {
    Winner best{load(window.pixels[0]), all(0)};
#pragma GCC unroll 3
    for (int pixel = 1; pixel < Window::size; ++pixel) {
        // The first of equal values wins, as in PyTorch.
        const Pack value = load(window.pixels[pixel]);
        const auto wins = value * sign > best.value * sign;
        best = {hn::IfThenElse(wins, value, best.value),
                hn::IfThenElse(wins, all(static_cast<float>(pixel)), best.pixel)};
    }
    return best;
}

HWY_INLINE Pack ifItWon(int pixel, Pack winner, Pack value) {
    return hn::IfThenElseZero(winner == all(static_cast<float>(pixel)), value);
}

/// Calls `work(window, part)` for each pack of channels in each window.
template <class Work>
void forEachWindow(const Matrix& batch, ImageSize ofImage, const Turn& turn, const Work& work) {
    inShares(turn.threads, turn.examples, [&](const Share images) HWY_ATTR {
        // Copies, which the compiler knows that no store changes.
        const Work own = work;
        const ImageSize size = ofImage;
        const Matrix input = batch;
        const std::int64_t below = size.width * input.columns;
        std::int64_t next = images.first * size.halved().pixels() * input.columns;
        for (std::int64_t image = images.first; image < images.end; ++image) {
            for (std::int64_t y = 0; y + 1 < size.height; y += 2) {
                for (std::int64_t x = 0; x + 1 < size.width; x += 2, next += input.columns) {
                    float* const pixel = input.row(image * size.pixels() + y * size.width + x);
                    forEachPack(input.columns, [&](std::int64_t c, auto part) HWY_ATTR {
                        float* const corner = pixel + c;
                        own(Window{{corner, corner + input.columns, corner + below,
                                    corner + below + input.columns},
                                   c,
                                   next + c},
                            part);
                    });
                }
            }
        }
    });
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
