#include "core/curves/fitting.h"

#include "core/curves/shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace lrlab {
namespace {

constexpr Step mostSamples = 20'000;

struct Sample {
    Step step = 0;
    double value = 0;
    bool isTurn = false;
};

/// A grid and the turns, with more where the curve is steep, so that a jump is found to the step.
std::vector<Sample> samplesOf(const Curve& curve) {
    const Step spacing = curve.steps() <= mostSamples ? 1 : curve.steps() / 2000;
    std::vector<Step> coarse = curve.turns();
    for (Step step = 0; step < curve.steps(); step += spacing) {
        coarse.push_back(step);
    }
    std::ranges::sort(coarse, std::greater());
    coarse.erase(std::unique(coarse.begin(), coarse.end()), coarse.end());
    double travel = 0;
    for (std::size_t i = 1; i < coarse.size(); ++i) {
        travel += std::abs(curve.at(coarse[i]) - curve.at(coarse[i - 1]));
    }
    std::vector<Sample> samples;
    while (!coarse.empty()) {
        const Sample next{coarse.back(), curve.at(coarse.back()),
                          std::ranges::binary_search(curve.turns(), coarse.back())};
        if (!samples.empty() && next.step > samples.back().step + 1 &&
            std::abs(next.value - samples.back().value) > travel / mostSamples) {
            coarse.push_back((samples.back().step + next.step) / 2);
        } else {
            samples.push_back(next);
            coarse.pop_back();
        }
    }
    return samples;
}

class Fitter {
public:
    Fitter(const std::vector<Sample>& samples, double tolerance) : samples_(samples), tolerance_(tolerance) {}

    /// The index of each corner's sample, with its shape. `kept` is always among them.
    std::map<std::size_t, SegmentShape> corners(std::size_t kept) const {
        std::map<std::size_t, SegmentShape> corners;
        std::vector<std::size_t> ends{samples_.size() - 1, kept};
        for (std::size_t from = 0; !ends.empty();) {
            if (const auto shape = bestShape(from, ends.back())) {
                corners[std::exchange(from, ends.back())] = *shape;
                ends.pop_back();
            } else {
                ends.push_back(worstSample(from, ends.back()));
            }
        }
        corners[samples_.size() - 1] = SegmentShape::Linear;
        // Splitting is greedy, so some corners turn out not to be needed.
        for (auto from = corners.begin();
             std::next(from) != corners.end() && std::next(from, 2) != corners.end();) {
            const auto shape = std::next(from)->first == kept
                                   ? std::nullopt
                                   : bestShape(from->first, std::next(from, 2)->first);
            if (shape) {
                from->second = *shape;
                corners.erase(std::next(from));
            } else {
                ++from;
            }
        }
        return corners;
    }

private:
    double errorAt(std::size_t index, std::size_t from, std::size_t to, SegmentShape shape) const {
        const Sample& first = samples_[from];
        const double share = static_cast<double>(samples_[index].step - first.step) /
                             static_cast<double>(samples_[to].step - first.step);
        return std::abs(shaped(shape, first.value, samples_[to].value, share) - samples_[index].value);
    }

    std::optional<SegmentShape> bestShape(std::size_t from, std::size_t to) const {
        std::optional<SegmentShape> best;
        double limit = tolerance_;
        for (const std::string& name : shapeNames()) {
            const SegmentShape shape = shapeNamed(name);
            if (shape == SegmentShape::Log && std::min(samples_[from].value, samples_[to].value) <= 0) {
                continue;
            }
            double worst = 0;
            for (std::size_t i = from + 1; i < to && worst <= limit; ++i) {
                worst = std::max(worst, errorAt(i, from, to, shape));
            }
            if (worst <= limit) {
                best = shape;
                // A later shape is less plain, so it has to be clearly better.
                limit = worst == 0 ? -1 : worst / 2 - tolerance_ * 1e-6;
            }
        }
        return best;
    }

    /// The one furthest from a straight line; a turn if there is any, since segments end at turns.
    std::size_t worstSample(std::size_t from, std::size_t to) const {
        std::tuple<bool, double, std::size_t> worst{false, -1, from + 1};
        for (std::size_t i = from + 1; i < to; ++i) {
            worst = std::max(worst, {samples_[i].isTurn, errorAt(i, from, to, SegmentShape::Linear), i});
        }
        return std::get<std::size_t>(worst);
    }

    const std::vector<Sample>& samples_;
    double tolerance_;
};

} // namespace

Spec fittedPoints(const Curve& curve, double tolerance, std::size_t mostPoints) {
    const std::vector<Sample> samples = samplesOf(curve);
    const auto peak =
        static_cast<std::size_t>(std::ranges::max_element(samples, {}, &Sample::value) - samples.begin());
    const double height = samples[peak].value - std::ranges::min(samples, {}, &Sample::value).value;
    // A tenth of the tolerance is left for rounding the values.
    auto corners = Fitter(samples, 0.9 * tolerance * height).corners(peak);
    while (corners.size() > std::max<std::size_t>(3, mostPoints)) {
        tolerance = std::max(2 * tolerance, 1e-4);
        corners = Fitter(samples, 0.9 * tolerance * height).corners(peak);
    }
    Points points;
    for (const auto& [index, shape] : corners) {
        const double value = samples[index].value;
        const double rounded = roundToDigits(value, 4);
        const bool mayRound = index != peak && rounded <= samples[peak].value &&
                              std::abs(rounded - value) <= 0.1 * tolerance * height;
        points.push_back({Duration::ofSteps(samples[index].step), mayRound ? rounded : value,
                          shapeNames()[static_cast<std::size_t>(shape)]});
    }
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

} // namespace lrlab
