#pragma once

#include <algorithm>
#include <cstdint>

namespace lrlab {

void runOnThreads(int count, void (*call)(const void* work, int index), const void* work);

/// Calls `work(index)` for each index below `count`, each on a thread of its own if one is at hand. The
/// caller does the rest. OpenMP would wait for every thread, which beside one busy program is slower than
/// using none.
template <class Work> void onThreads(int count, const Work& work) {
    runOnThreads(
        count, [](const void* erased, int index) { (*static_cast<const Work*>(erased))(index); }, &work);
}

/// One thread's part of some items.
struct Share {
    std::int64_t first = 0;
    std::int64_t end = 0;
    int index = 0;
};

/// Calls `work(share)` on up to `threads` threads. The shares depend on the two counts alone, so sums repeat.
template <class Work> void inShares(int threads, std::int64_t items, const Work& work) {
    const std::int64_t count = std::clamp<std::int64_t>(items, 1, threads);
    onThreads(static_cast<int>(count),
              [&](int index) { work(Share{items * index / count, items * (index + 1) / count, index}); });
}

/// Denormal numbers, which decayed optimizer state is full of, are many times slower than others. This
/// flushes them to zero on its thread while it lives.
class FlushingDenormals {
public:
    FlushingDenormals();
    ~FlushingDenormals();
    FlushingDenormals(const FlushingDenormals&) = delete;
    FlushingDenormals& operator=(const FlushingDenormals&) = delete;
};

} // namespace lrlab
