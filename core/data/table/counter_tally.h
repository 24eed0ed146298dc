#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace lrlab {

/// Whether a column numbers the rows: its values are whole, hardly repeat, and fill at least half of the
/// places between their ends, in any order. Measurements that lay so close would often be equal.
class CounterTally {
public:
    /// The file cannot hold more than `mostRows`.
    explicit CounterTally(double mostRows) : mostRows_(mostRows) {}
    /// One that is ruled out from the start.
    CounterTally() = default;

    /// `row` is the same for copies of a row, in which a counter repeats too.
    void add(double value, std::uint64_t row);
    /// For a cell that no counter has.
    void ruleOut();

    bool isOpen() const { return mayBeDistinct_ || mayRestart_; }
    /// Beside a numeric target, even steps are more often a dose or a setting that was gone through.
    bool isCounter(bool targetIsNumeric);

private:
    void followSteps(std::int64_t value);
    /// Of the even grid that the values lie on.
    double places() const;
    /// The different values; 0 when they repeat too often.
    std::size_t countDistinct();

    double mostRows_ = 0;
    bool mayBeDistinct_ = mostRows_ > 0;
    std::vector<std::pair<std::int64_t, std::uint64_t>> seen_;
    std::size_t nextCheck_ = 256;
    std::int64_t rows_ = 0;
    std::int64_t first_ = 0;
    std::int64_t last_ = 0;
    std::int64_t low_ = 0;
    std::int64_t high_ = 0;
    std::int64_t spacing_ = 0;
    /// It counts by ones and only ever goes back to its start, as when files were joined.
    bool mayRestart_ = mostRows_ > 0;
    int restarts_ = 0;
};

} // namespace lrlab
