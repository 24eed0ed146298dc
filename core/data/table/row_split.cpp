#include "core/data/table/row_split.h"

#include "core/base/random.h"

namespace lrlab {

EqualRows::EqualRows(std::span<const std::uint64_t> keys) : firsts_(keys.size()) {
    std::vector<std::pair<std::uint64_t, std::int64_t>> sorted;
    sorted.reserve(keys.size());
    for (const std::uint64_t key : keys) {
        sorted.emplace_back(key, std::ssize(sorted));
    }
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const bool repeats = i > 0 && sorted[i].first == sorted[i - 1].first;
        firsts_[sorted[i].second] = repeats ? firsts_[sorted[i - 1].second] : sorted[i].second;
        repeats_ += repeats ? 1 : 0;
    }
}

std::vector<bool> randomSplit(std::int64_t rows, std::int64_t wanted, const EqualRows& equal) {
    std::vector<std::int64_t> sizes(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        ++sizes[equal.firstOf(row)];
    }
    Random random(0, "held out");
    std::vector<bool> held(rows);
    for (std::int64_t row = 0, left = rows; row < rows; ++row) {
        if (sizes[row] == 0) {
            held[row] = held[equal.firstOf(row)];
            continue;
        }
        held[row] = static_cast<std::int64_t>(random.below(left)) < wanted && sizes[row] <= wanted;
        wanted -= held[row] ? sizes[row] : 0;
        left -= sizes[row];
    }
    return held;
}

std::vector<bool> latestSplit(std::int64_t rows, std::int64_t wanted, const EqualRows& equal,
                              const Trend* time) {
    const bool takesFirst = time && time->falls();
    std::int64_t cut = takesFirst ? wanted : rows - wanted;
    for (std::int64_t away = 0; time && wanted > 0 && 2 * away <= std::min(wanted, rows - wanted); ++away) {
        if (const std::int64_t near = time->moves()[cut - away] ? cut - away : cut + away;
            near < rows && time->moves()[near]) {
            cut = near;
            break;
        }
    }
    // A row that has a copy on the training side trains.
    std::vector<bool> trains(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        trains[equal.firstOf(row)] = trains[equal.firstOf(row)] || (row < cut) != takesFirst;
    }
    std::vector<bool> held(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        held[row] = !trains[equal.firstOf(row)];
    }
    return held;
}

} // namespace lrlab
