#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace lrlab {

/// A SplitMix64 stream that depends on its key alone, so it is the same on every platform and no two
/// runs share state.
class Random {
public:
    Random(std::uint64_t seed, std::string_view purpose, std::uint64_t index = 0) : state_(seed) {
        for (const char letter : purpose) {
            state_ = next() ^ static_cast<unsigned char>(letter);
        }
        state_ = next() ^ index;
        state_ = next();
    }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

    /// In [0, count).
    std::uint64_t below(std::uint64_t count) { return next() % count; }

    /// From the standard normal distribution.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::uint64_t state_;
};

} // namespace lrlab
