#pragma once

#include "core/data/table/trend.h"

#include <cstdint>
#include <span>

// Which of a table's rows validate.
namespace lrlab {

/// Rows whose inputs are equal.
class EqualRows {
public:
    /// `keys` has one for each row. With none, each row stands alone.
    explicit EqualRows(std::span<const std::uint64_t> keys = {});

    /// The first row that equals it, which may be itself.
    std::int64_t firstOf(std::int64_t row) const { return firsts_.empty() ? row : firsts_[row]; }
    /// The rows that equal an earlier one.
    std::int64_t repeats() const { return repeats_; }

private:
    std::vector<std::int64_t> firsts_;
    std::int64_t repeats_ = 0;
};

/// About `wanted` of the rows, at random. They are the same under every seed.
std::vector<bool> randomSplit(std::int64_t rows, std::int64_t wanted, const EqualRows& equal);

/// The last `wanted` rows, or the first where `time` falls. The cut moves a little, to where the time does.
/// `time` may be null.
std::vector<bool> latestSplit(std::int64_t rows, std::int64_t wanted, const EqualRows& equal,
                              const Trend* time);

} // namespace lrlab
