#include "core/analysis/deviation.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

constexpr Step mostPlaces = 8192;

/// Each place and its neighbours, since stairs and late schedulers differ from one step to the next.
std::vector<Step> around(const std::vector<Step>& places, Step steps) {
    std::vector<Step> near;
    for (const Step place : places) {
        const Step within = std::min(place, steps);
        for (Step step = std::max<Step>(within - 1, 0); step < std::min(within + 2, steps); ++step) {
            near.push_back(step);
        }
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    return near;
}

} // namespace

double Deviation::error() const { return std::isnan(got) ? INFINITY : std::abs(got - wanted); }

std::string Deviation::words() const {
    return cat("the largest error is ", brief(error()), ", at step ", step, " (", brief(got, 6), " for ",
               brief(wanted, 6), ")");
}

Reference::Reference(const Plan& plan, std::size_t group, Channel channel)
    : Reference(plan.curve(group, channel)->curve, plan.groups[group].scale(channel),
                channel == Channel::Lr ? plan.groups[group].thawsAt : 0) {}

Reference::Reference(const Curve& curve, double scale, Step from)
    : steps_(curve.steps()), peak_(curve.peak() * scale),
      value_([curve, scale, from](Step step) { return step < from ? 0 : curve.at(step) * scale; }) {
    std::vector<Step> places = curve.turns();
    places.push_back(from);
    for (Step step = 0; step < steps_; step += stairCount(steps_, mostPlaces)) {
        places.push_back(step);
    }
    for (const Step step : around(places, steps_)) {
        samples_.emplace_back(step, value_(step));
    }
}

Deviation Reference::compare(const ValueAtStep& other, const std::vector<Step>& corners,
                             double enough) const {
    Deviation worst;
    bool exact = true;
    const auto look = [&](Step step, double wanted) {
        const Deviation here{step, wanted, other(step)};
        exact = exact && here.error() <= 1e-10 * wanted + 1e-15 * peak_;
        // Of errors that differ only by rounding, the first is the one to name.
        worst = here.error() > worst.error() * (1 + 1e-9) ? here : worst;
    };
    for (const auto& [step, wanted] : samples_) {
        look(step, wanted);
        if (!exact && worst.error() > enough) {
            break;
        }
    }
    for (const Step step : around(corners, steps_)) {
        look(step, value_(step));
    }
    worst.exact = exact;
    return worst;
}

} // namespace lrlab
