#pragma once

#include "core/base/limits.h"
#include "core/base/random.h"

#include <array>

// Dropout's masks are a hash of the seed, the step, the batch within it, the layer and the place. So a pass
// that is repeated or resumed meets the same masks, on any device.
namespace lrlab {

/// With a second word, no mask is another one moved along.
using DropoutKey = std::array<std::int32_t, 2>;

inline DropoutKey drawKey(Random random) {
    return {static_cast<std::int32_t>(random.next()), static_cast<std::int32_t>(random.next())};
}

inline DropoutKey dropoutKey(std::int64_t seed, Step step) {
    return drawKey({static_cast<std::uint64_t>(seed), "dropout", static_cast<std::uint64_t>(step)});
}

/// MurmurHash3's. A product spreads low bits upwards, and wraps round.
inline constexpr std::array<std::uint32_t, 3> maskFactors{0xcc9e2d51U, 0x85ebca6bU, 0xc2b2ae35U};

/// A place's hash takes two rounds. Each adds an offset, multiplies by a factor, and brings the high bits
/// back down with a shift by 16. The last factor follows.
struct DropoutMask {
    DropoutKey offsets{};
    /// Of the hashes.
    std::int32_t lowestKept = 0;
    float scale = 1;
};

/// One of a model's places of dropout, which are numbered from its input up.
struct DropoutSite {
    double rate = 0;
    std::uint64_t number = 0;

    /// For one of a step's `accumulate` batches.
    DropoutMask maskOf(const DropoutKey& key, std::int64_t part) const {
        DropoutKey offsets = drawKey({static_cast<std::uint64_t>(part), "dropout layer", number});
        for (std::size_t i = 0; i < key.size(); ++i) {
            offsets[i] = static_cast<std::int32_t>(std::int64_t{offsets[i]} + key[i]);
        }
        return {offsets, static_cast<std::int32_t>(std::floor(rate * 0x1p32) - 0x1p31),
                static_cast<float>(1 / (1 - rate))};
    }
};

} // namespace lrlab
