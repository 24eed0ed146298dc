#pragma once

#include "core/schema/field.h"

namespace lrlab {

/// Values at some of a run's steps. One whose steps are evenly spaced spends no memory on them.
class Series {
public:
    /// `step` must be `end` or later.
    void add(Step step, double value);
    void dropFrom(Step step);

    bool empty() const { return values_.empty(); }
    Step size() const { return std::ssize(values_); }
    const Numbers& values() const { return values_; }
    Step stepAt(Step index) const { return steps_.empty() ? first_ + index * stride_ : steps_[index]; }
    /// One past its last step.
    Step end() const { return empty() ? 0 : stepAt(size() - 1) + 1; }

    /// How many values come before the step, and so the index of the first at or after it.
    Step countBefore(Step step) const;
    std::optional<double> at(Step step) const;
    std::optional<double> last() const { return empty() ? std::nullopt : std::optional(values_.back()); }
    Series before(Step step) const;

private:
    Step first_ = 0;
    Step stride_ = 1;
    /// Empty while those two give them all.
    std::vector<Step> steps_;
    Numbers values_;
};

} // namespace lrlab
