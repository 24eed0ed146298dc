#pragma once

#include "core/base/text.h"
#include "core/data/table/trend.h"

#include <cstdint>
#include <functional>
#include <span>

// Which of a table's rows validate.
namespace lrlab {

/// A row's key with one more of its inputs.
inline std::uint64_t extendedKey(std::uint64_t key, std::uint64_t input) {
    key = (key ^ input) * 0x9e3779b97f4a7c15U;
    key = (key ^ (key >> 32U)) * 0xbf58476d1ce4e5b9U;
    return (key ^ (key >> 29U)) + 1;
}

/// With so few ways for a row to be, equal rows are separate cases that happen to be alike. Keeping them
/// together would validate only on kinds of row that were never seen.
inline bool repeatByNature(double ways, std::int64_t rows) { return 10 * ways <= static_cast<double>(rows); }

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

/// The time from which about `wanted` rows are left, wherever they stand. Empty when so many rows share a
/// time that no cut comes near.
std::optional<double> startOfLatest(const Trend& time, std::int64_t wanted);
/// The rows from `start` on.
std::vector<bool> splitAtTime(const Trend& time, double start, const EqualRows& equal);

/// `split` with `equal`, or without it when that leaves too few rows to validate. Adds a notice of either.
std::vector<bool> splitKeepingTogether(const EqualRows& equal, std::int64_t wanted, Strings& notices,
                                       const std::function<std::vector<bool>(const EqualRows&)>& split);

} // namespace lrlab
