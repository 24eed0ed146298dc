#pragma once

/// Compiles a function once more for AVX2, and picks between the two at run time.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define LRLAB_VECTOR_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define LRLAB_VECTOR_LOOP
#endif
