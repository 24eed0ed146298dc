#include "core/results/series.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace lrlab {

void Series::add(Step step, double value) {
    if (step < end()) {
        throw std::logic_error("a series' steps must rise");
    }
    if (step != size()) {
        if (steps_.empty()) {
            steps_.resize(values_.size());
            std::iota(steps_.begin(), steps_.end(), Step{0});
        }
        steps_.push_back(step);
    }
    values_.push_back(value);
}

Step Series::countBefore(Step step) const {
    return steps_.empty() ? std::clamp<Step>(step, 0, size())
                          : std::ranges::lower_bound(steps_, step) - steps_.begin();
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
