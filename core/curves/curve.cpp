#include "core/curves/curve.h"

#include <algorithm>

#include "core/base/long_work.h"

namespace lrlab {

Curve::Curve(Step steps, std::function<double(Step)> value, std::vector<Step> turns)
    : steps_(steps), value_(std::move(value)), turns_(std::move(turns)) {
    turns_.insert(turns_.begin(), 0);
    turns_.push_back(steps - 1);
    std::erase_if(turns_, [&](Step turn) { return turn < 0 || turn >= steps; });
    if (!std::ranges::is_sorted(turns_)) {
        std::ranges::sort(turns_);
    }
    turns_.erase(std::unique(turns_.begin(), turns_.end()), turns_.end());
}

double Curve::at(Step step) const { return value_(std::clamp<Step>(step, 0, steps_ - 1)); }

Step Curve::highestStep() const {
    return *std::ranges::max_element(turns_, {}, [this](Step turn) { return at(turn); });
}

Step Curve::lowestStep() const {
    return *std::ranges::min_element(turns_, {}, [this](Step turn) { return at(turn); });
}

std::optional<Step> Curve::firstStepOutside(const Bounds& bounds) const {
    Step inside = -1;
    for (Step outside : turns_) {
        if (bounds.holds(at(outside))) {
            inside = outside;
            continue;
        }
        while (outside - inside > 1) {
            const Step middle = inside + (outside - inside) / 2;
            (bounds.holds(at(middle)) ? inside : outside) = middle;
        }
        return outside;
    }
    return std::nullopt;
}

Curve Curve::stretched(Step every, Step steps) const {
    if (every == 1) {
        return *this;
    }
    std::vector<Step> turns = turns_;
    for (Step& turn : turns) {
        turn *= every;
    }
    return {steps, [value = value_, every](Step step) { return value(step / every); }, std::move(turns)};
}

Curve Curve::sampled(Step every) const {
    if (every == 1) {
        return *this;
    }
    std::vector<Step> turns;
    for (const Step turn : turns_) {
        turns.insert(turns.end(), {turn / every * every, (turn / every + 1) * every});
    }
    return {steps_, [value = value_, every](Step step) { return value(step / every * every); },
            std::move(turns)};
}

std::vector<Step> scannedTurns(const std::function<double(Step)>& value, Step steps, Step every,
                               const Bounds& allowed) {
    constexpr Step stretches = 2048;
    const Step length = stairCount(stairCount(steps, every), stretches) * every;
    std::vector<Step> turns;
    LongWork work("checking the curve at each step");
    for (Step first = 0; first < steps; first += length) {
        work.reach(first, steps);
        std::pair lowest(std::numeric_limits<double>::infinity(), first);
        std::pair highest(-lowest.first, first);
        for (Step step = first; step < std::min(first + length, steps); step += every) {
            const double here = value(step);
            if (!allowed.holds(here)) {
                turns.insert(turns.end(), {step - every, step});
                return turns;
            }
            lowest = here < lowest.first ? std::pair(here, step) : lowest;
            highest = here > highest.first ? std::pair(here, step) : highest;
        }
        turns.insert(turns.end(), {lowest.second, highest.second});
    }
    return turns;
}

double evenlySpaced(double first, double last, Step count, Step index) {
    if (index == 0) {
        return first;
    }
    if (index == count - 1) {
        return last;
    }
    return first + (last - first) * (static_cast<double>(index) / static_cast<double>(count - 1));
}

} // namespace lrlab
