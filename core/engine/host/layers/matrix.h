#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstdint>

namespace lrlab {

/// The floats in the widest vector. Loops read whole vectors, so all memory that a layer is given has this
/// many to spare after its end.
inline constexpr std::int64_t widestPack = 16;

inline std::int64_t wholePacks(std::int64_t count) {
    return (count + widestPack - 1) / widestPack * widestPack;
}

/// Floats in host memory, row after row. It does not own them.
struct Matrix {
    float* data = nullptr;
    std::int64_t rows = 0;
    std::int64_t columns = 0;

    float* row(std::int64_t index) const { return data + index * columns; }
    std::int64_t size() const { return rows * columns; }
};

/// Memory that grows to the largest matrix asked of it, so that only a run's first step allocates.
class Buffer {
public:
    /// All zeros when it has had to grow, and otherwise as it was left.
    Matrix shaped(std::int64_t rows, std::int64_t columns) {
        if (const std::int64_t needed = rows * columns + widestPack; needed > capacity_) {
            values_ = hwy::AllocateAligned<float>(needed);
            if (!values_) {
                throw std::bad_alloc();
            }
            capacity_ = needed;
            std::fill_n(values_.get(), needed, 0.0F);
        }
        return {values_.get(), rows, columns};
    }
    Matrix like(const Matrix& other) { return shaped(other.rows, other.columns); }

private:
    hwy::AlignedFreeUniquePtr<float[]> values_;
    std::int64_t capacity_ = 0;
};

/// `from` has `rows` rows of `columns` values. The strides are those between rows.
void transpose(const float* from, std::int64_t fromStride, float* to, std::int64_t toStride,
               std::int64_t rows, std::int64_t columns);

} // namespace lrlab
