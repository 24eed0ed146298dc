#pragma once

#include <cstdint>
#include <cstring>

/// Compiles a function for AVX2 and AVX-512 too, and picks among them at run time. All give the same bits.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define LRLAB_VECTOR_LOOP __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define LRLAB_VECTOR_LOOP
#endif

namespace lrlab {

inline constexpr std::int64_t packWidth = 8;

/// A function that takes or returns these must be inlined, since the builds of a loop pass them
/// differently.
using Pack = float __attribute__((vector_size(packWidth * sizeof(float))));

[[gnu::always_inline]] inline Pack load(const float* values) {
    Pack pack;
    std::memcpy(&pack, values, sizeof(pack));
    return pack;
}

[[gnu::always_inline]] inline void store(float* values, const Pack& pack) {
    std::memcpy(values, &pack, sizeof(pack));
}

} // namespace lrlab
