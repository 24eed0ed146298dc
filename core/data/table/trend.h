#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace lrlab {

/// Whether a column only rises or only falls, and at which rows it moves on.
class Trend {
public:
    /// Once for each row; empty for a gap.
    void add(std::optional<double> value) {
        const bool moves = value && last_ && *value != *last_;
        values_.push_back(value.value_or(std::nan("")));
        moveCount_ += moves ? 1 : 0;
        riseCount_ += moves && *value > *last_ ? 1 : 0;
        if (value) {
            longestMove_ = std::max(longestMove_, std::abs(*value - last_.value_or(*value)));
            low_ = std::min(low_, *value);
            high_ = std::max(high_, *value);
            worstFall_ = std::max(worstFall_, high_ - *value);
            worstRise_ = std::max(worstRise_, *value - low_);
            last_ = value;
        }
    }

    double span() const { return last_ ? high_ - low_ : 0; }
    /// A hundredth of the span is forgiven, for a clock that is put back.
    bool rises() const { return moveCount_ > 1 && worstFall_ <= span() / 100; }
    bool falls() const { return moveCount_ > 1 && worstRise_ <= span() / 100; }
    bool isInOrder() const { return rises() || falls(); }
    /// As with one series after another, such as each share's prices: four moves in five go the same way.
    bool isMostlyInOrder() const {
        return moveCount_ >= 10 && 5 * std::max(riseCount_, moveCount_ - riseCount_) >= 4 * moveCount_;
    }
    double longestMove() const { return longestMove_; }
    /// Whether the row has a value, and another than the last one before it.
    bool movesAt(std::ptrdiff_t row) const {
        const auto isKnown = [](double value) { return !std::isnan(value); };
        if (!isKnown(values_[row])) {
            return false;
        }
        const auto before = std::find_if(values_.rend() - row, values_.rend(), isKnown);
        return before != values_.rend() && *before != values_[row];
    }
    /// For each row; not a number for a gap.
    const std::vector<double>& values() const { return values_; }

private:
    std::optional<double> last_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
    double worstFall_ = 0;
    double worstRise_ = 0;
    double longestMove_ = 0;
    std::size_t moveCount_ = 0;
    std::size_t riseCount_ = 0;
    std::vector<double> values_;
};

} // namespace lrlab
