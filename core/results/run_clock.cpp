#include "core/results/run_clock.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

using Mark = RunClock::Mark;

double stepsOf(const Mark& mark) { return static_cast<double>(mark.steps); }
double secondsOf(const Mark& mark) { return mark.seconds; }

double interpolate(const std::vector<Mark>& marks, double place, double (*from)(const Mark&),
                   double (*to)(const Mark&)) {
    const auto after = std::ranges::upper_bound(marks, place, {}, from);
    const bool inside = after != marks.begin() && after != marks.end();
    const Mark& first = inside ? *(after - 1) : marks.front();
    const Mark& second = inside ? *after : marks.back();
    const double width = from(second) - from(first);
    return width > 0 ? std::lerp(to(first), to(second), (place - from(first)) / width) : 0;
}

} // namespace

void RunClock::add(Step steps, double seconds) {
    const Mark next{steps, marks_.back().seconds + (seconds > 0 ? seconds : 0)};
    const bool crowded = marks_.size() > 1 && 200 * (steps - marks_[marks_.size() - 2].steps) < steps;
    if (crowded) {
        marks_.pop_back();
    }
    marks_.push_back(next);
}

RunClock RunClock::until(Step steps) const {
    RunClock earlier = *this;
    std::erase_if(earlier.marks_, [steps](const Mark& mark) { return mark.steps >= steps; });
    earlier.marks_.push_back({steps, secondsAt(static_cast<double>(steps))});
    return earlier;
}

double RunClock::secondsAt(double steps) const { return interpolate(marks_, steps, stepsOf, secondsOf); }

double RunClock::stepsAt(double seconds) const { return interpolate(marks_, seconds, secondsOf, stepsOf); }

} // namespace lrlab
