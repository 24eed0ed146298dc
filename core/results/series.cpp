#include "core/results/series.h"

#include <algorithm>
#include <stdexcept>

namespace lrlab {

void Series::add(Step step, double value) {
    if (step < end()) {
        throw std::logic_error("a series' steps must rise");
    }
    if (steps_.empty() && size() < 2) {
        first_ = empty() ? step : first_;
        stride_ = std::max<Step>(1, step - first_);
    } else if (!steps_.empty() || step != stepAt(size())) {
        for (Step index = std::ssize(steps_); index < size(); ++index) {
            steps_.push_back(first_ + index * stride_);
        }
        steps_.push_back(step);
    }
    values_.push_back(value);
}

void Series::dropFrom(Step step) {
    values_.resize(countBefore(step));
    steps_.resize(std::min(steps_.size(), values_.size()));
}

Step Series::countBefore(Step step) const {
    if (steps_.empty()) {
        return step <= first_ ? 0 : std::min(size(), (step - first_ - 1) / stride_ + 1);
    }
    return std::ranges::lower_bound(steps_, step) - steps_.begin();
}

std::optional<double> Series::at(Step step) const {
    const Step index = countBefore(step);
    return index < size() && stepAt(index) == step ? std::optional(values_[index]) : std::nullopt;
}

Series Series::before(Step step) const {
    Series earlier;
    for (Step index = 0, count = countBefore(step); index < count; ++index) {
        earlier.add(stepAt(index), values_[index]);
    }
    return earlier;
}

} // namespace lrlab
