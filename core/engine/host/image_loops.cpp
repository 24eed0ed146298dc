#include "core/engine/host/image_loops.h"

#include "core/engine/host/vector_loop.h"

#include <initializer_list>

namespace lrlab {

LRLAB_VECTOR_LOOP void unfoldPatches(const float* bordered, ImageSize size, float* patches) {
    const std::int64_t run = 3 * size.channels;
    const std::int64_t stride = size.bordered().rowValues();
    for (std::int64_t y = 0; y < size.height; ++y) {
        for (std::int64_t x = 0; x < size.width; ++x) {
            const float* corner = bordered + y * stride + x * size.channels;
            for (std::int64_t line = 0; line < 3; ++line, patches += run) {
                // What goes past the run's end is overwritten by the next run.
                std::int64_t i = 0;
                do {
                    store(patches + i, load(corner + line * stride + i));
                } while ((i += packWidth) < run);
            }
        }
    }
}

LRLAB_VECTOR_LOOP void foldPatches(const float* patches, ImageSize size, float* image) {
    const std::int64_t channels = size.channels;
    for (std::int64_t y = 0; y < size.height; ++y) {
        for (std::int64_t x = 0; x < size.width; ++x) {
            for (std::int64_t c = 0; c < channels; c += packWidth, image += packWidth) {
                Pack sum{};
                for (std::int64_t tap = 0; tap < 9; ++tap) {
                    const std::int64_t patchY = y + 1 - tap / 3;
                    const std::int64_t patchX = x + 1 - tap % 3;
                    if (patchY >= 0 && patchY < size.height && patchX >= 0 && patchX < size.width) {
                        sum += load(patches + ((patchY * size.width + patchX) * 9 + tap) * channels + c);
                    }
                }
                store(image, sum);
            }
        }
    }
}

LRLAB_VECTOR_LOOP void measureChannels(const float* image, ImageSize size, float* moments) {
    const auto count = static_cast<float>(size.pixels());
    for (std::int64_t c = 0; c < size.channels; c += packWidth) {
        // Measured from one of the values, so that a large mean does not swamp a small spread.
        const Pack origin = load(image + (size.height / 2 * size.width + size.width / 2) * size.channels + c);
        Pack sum{};
        Pack squares{};
        for (std::int64_t y = 0; y < size.height; ++y) {
            Pack rowSum{};
            Pack rowSquares{};
            for (std::int64_t x = 0; x < size.width; ++x) {
                const Pack offset = load(image + (y * size.width + x) * size.channels + c) - origin;
                rowSum += offset;
                rowSquares += offset * offset;
            }
            sum += rowSum;
            squares += rowSquares;
        }
        store(moments + c, origin + sum / count);
        store(moments + size.channels + c, squares - sum * (sum / count));
    }
}

LRLAB_VECTOR_LOOP void pool(const float* image, ImageSize size, const float* signs, float* pooled) {
    const std::int64_t below = size.rowValues();
    for (std::int64_t y = 0; y + 1 < size.height; y += 2) {
        for (std::int64_t x = 0; x + 1 < size.width; x += 2) {
            const float* window = image + y * below + x * size.channels;
            for (std::int64_t c = 0; c < size.channels; c += packWidth, pooled += packWidth) {
                const Pack sign = load(signs + c);
                Pack best = load(window + c);
                for (const std::int64_t place : {size.channels, below, below + size.channels}) {
                    const Pack value = load(window + place + c);
                    best = value * sign > best * sign ? value : best;
                }
                store(pooled, best);
            }
        }
    }
}

LRLAB_VECTOR_LOOP void activate(const float* pooled, ImageSize size, Normalising by, float* output,
                                std::int64_t rowStride) {
    for (std::int64_t y = 0; y < size.height; ++y) {
        float* out = output + y * rowStride;
        for (std::int64_t x = 0; x < size.width; ++x) {
            for (std::int64_t c = 0; c < size.channels;
                 c += packWidth, pooled += packWidth, out += packWidth) {
                const Pack value =
                    (load(pooled) - load(by.mean + c)) * load(by.scale + c) + load(by.bias + c);
                store(out, value < 0 ? Pack{} : value);
            }
        }
    }
}

LRLAB_VECTOR_LOOP void backThroughActivation(const float* pooled, ImageSize size, Normalising by,
                                             float* gradient, float* sums) {
    for (std::int64_t c = 0; c < size.channels; c += packWidth) {
        Pack sum{};
        Pack weighted{};
        for (std::int64_t i = c; i < size.values(); i += size.channels) {
            const Pack centred = load(pooled + i) - load(by.mean + c);
            const Pack passed =
                centred * load(by.scale + c) + load(by.bias + c) <= 0 ? Pack{} : load(gradient + i);
            store(gradient + i, passed);
            sum += passed;
            weighted += passed * centred;
        }
        store(sums + c, sum);
        store(sums + size.channels + c, weighted);
    }
}

LRLAB_VECTOR_LOOP void backThroughNormalising(const float* image, ImageSize size, const float* pooled,
                                              const float* gradient, Normalising by, const float* offset,
                                              const float* slope, float* imageGradient) {
    for (std::int64_t i = 0; i < size.values(); i += size.channels) {
        for (std::int64_t c = 0; c < size.channels; c += packWidth) {
            store(imageGradient + i + c,
                  load(offset + c) + load(slope + c) * (load(image + i + c) - load(by.mean + c)));
        }
    }
    const std::int64_t below = size.rowValues();
    std::int64_t next = 0;
    for (std::int64_t y = 0; y + 1 < size.height; y += 2) {
        for (std::int64_t x = 0; x + 1 < size.width; x += 2) {
            for (std::int64_t c = 0; c < size.channels; c += packWidth, next += packWidth) {
                const std::int64_t window = y * below + x * size.channels + c;
                const Pack kept = load(pooled + next);
                // The first of equal values takes it all, as in PyTorch.
                Pack unspent = load(gradient + next) * load(by.scale + c);
                for (const std::int64_t place :
                     {window, window + size.channels, window + below, window + below + size.channels}) {
                    const Pack taken = load(image + place) == kept ? unspent : Pack{};
                    store(imageGradient + place, load(imageGradient + place) + taken);
                    unspent -= taken;
                }
            }
        }
    }
}

} // namespace lrlab
