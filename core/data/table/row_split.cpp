#include "core/data/table/row_split.h"

#include "core/base/random.h"

namespace lrlab {
namespace {

/// A late row that has a copy among the others trains.
template <class IsLate> std::vector<bool> lateRows(std::int64_t rows, const EqualRows& equal, IsLate isLate) {
    std::vector<bool> trains(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        trains[equal.firstOf(row)] = trains[equal.firstOf(row)] || !isLate(row);
    }
    std::vector<bool> held(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        held[row] = !trains[equal.firstOf(row)];
    }
    return held;
}

} // namespace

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
        if (const std::int64_t near = time->movesAt(cut - away) ? cut - away : cut + away;
            near < rows && time->movesAt(near)) {
            cut = near;
            break;
        }
    }
    return lateRows(rows, equal, [&](std::int64_t row) { return (row < cut) == takesFirst; });
}

std::optional<double> startOfLatest(const Trend& time, std::int64_t wanted) {
    std::vector<double> times = time.values();
    std::erase_if(times, [](double one) { return std::isnan(one); });
    if (wanted == 0 || wanted >= std::ssize(times)) {
        return std::nullopt;
    }
    std::ranges::sort(times);
    const auto cut = times.end() - wanted;
    const auto [first, after] = std::equal_range(times.begin(), times.end(), *cut);
    const auto nearest = cut - first <= after - cut ? first : after;
    return 2 * std::abs(nearest - cut) <= std::min(wanted, cut - times.begin()) ? std::optional(*nearest)
                                                                                : std::nullopt;
}

std::vector<bool> splitAtTime(const Trend& time, double start, const EqualRows& equal) {
    return lateRows(std::ssize(time.values()), equal,
                    [&](std::int64_t row) { return time.values()[row] >= start; });
}

std::vector<bool> splitKeepingTogether(const EqualRows& equal, std::int64_t wanted, Strings& notices,
                                       const std::function<std::vector<bool>(const EqualRows&)>& split) {
    std::vector<bool> held = split(equal);
    if (2 * std::ranges::count(held, true) < wanted) {
        notices.emplace_back("so few rows differ that those which validate have copies that train");
        return split(EqualRows());
    }
    if (equal.repeats() > 0) {
        notices.push_back(cat(counted(equal.repeats(), "row"), equal.repeats() > 1 ? " have" : " has",
                              " the inputs of an earlier one; equal rows all train or all validate"));
    }
    return held;
}

} // namespace lrlab
