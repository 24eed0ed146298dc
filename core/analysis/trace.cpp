#include "core/analysis/trace.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

Trace::Trace(Step steps, Step buckets) : width_(stairCount(steps, buckets)) {}

void Trace::add(Step step, double value) {
    if (!std::isfinite(value)) {
        return;
    }
    last_ = {step, value};
    if (buckets_.empty()) {
        first_ = last_;
    }
    if (buckets_.empty() || buckets_.back().lowest.step / width_ != step / width_) {
        buckets_.push_back({last_, last_});
    } else if (value < buckets_.back().lowest.value) {
        buckets_.back().lowest = last_;
    } else if (value > buckets_.back().highest.value) {
        buckets_.back().highest = last_;
    }
}

Polyline Trace::polyline() const {
    Polyline line;
    const auto append = [&](const Sample& sample) {
        if (line.steps.empty() || static_cast<double>(sample.step) > line.steps.back()) {
            line.steps.push_back(static_cast<double>(sample.step));
            line.values.push_back(sample.value);
        }
    };
    if (buckets_.empty()) {
        return line;
    }
    append(first_);
    for (const Bucket& bucket : buckets_) {
        const bool rising = bucket.lowest.step < bucket.highest.step;
        append(rising ? bucket.lowest : bucket.highest);
        append(rising ? bucket.highest : bucket.lowest);
    }
    append(last_);
    return line;
}

Polyline outline(const Curve& curve, Step buckets, double scale, Step zeroUntil, StepRange range) {
    const Step last = std::clamp<Step>(range.last, 0, curve.steps() - 1);
    const Step first = std::clamp<Step>(range.first, 0, last);
    std::vector<Step> steps(std::ranges::lower_bound(curve.turns(), first),
                            std::ranges::upper_bound(curve.turns(), last));
    const auto turnCount = std::ssize(steps);
    for (Step step = first; step < last; step += stairCount(last - first + 1, buckets)) {
        steps.push_back(step);
    }
    steps.push_back(last);
    std::inplace_merge(steps.begin(), steps.begin() + turnCount, steps.end());
    if (zeroUntil > first && zeroUntil <= last) {
        steps.insert(std::ranges::lower_bound(steps, zeroUntil), {zeroUntil - 1, zeroUntil});
    }
    Trace trace(last - first + 1, buckets);
    for (const Step step : steps) {
        trace.add(step, step < zeroUntil ? 0 : curve.at(step) * scale);
    }
    return trace.polyline();
}

} // namespace lrlab
