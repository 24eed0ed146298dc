#include "core/import/recognition.h"

#include "core/curves/curves.h"
#include "core/import/import_format.h"

#include <cmath>
#include <ranges>

namespace lrlab::importing {
namespace {

constexpr double tolerance = 1e-9;
/// Of a wider range, only round lengths are tried.
constexpr Step mostLengths = 20'000;

struct Level {
    double value = 0;
    int digits = 0;
};

Level roundest(double value, double peak) {
    Level level;
    while (std::abs(level.value - value) > 0.1 * tolerance * peak && level.digits < 17) {
        level.value = roundToDigits(value, ++level.digits);
    }
    return level;
}

std::vector<Step> lengthsBetween(Step first, Step last) {
    Step stride = 1;
    while ((last - first) / stride > mostLengths) {
        stride *= 10;
    }
    std::vector<Step> lengths;
    for (Step length = stairCount(first, stride) * stride; length <= last; length += stride) {
        lengths.push_back(length);
    }
    return lengths;
}

Spec warmedUp(const Spec& curve, Step warmup) {
    return warmup == 0 ? curve : curve.with("warmup", Duration::ofSteps(warmup));
}

class Search {
public:
    Search(const Samples& samples, Step steps)
        : samples_(samples), steps_(steps), top_(std::ranges::max_element(samples, {}, &Sample::value)) {}

    std::optional<Recognised> run() {
        const auto after =
            std::find_if(top_, samples_.end(), [&](const Sample& one) { return one.value != top_->value; });
        if (after - top_ > 1) {
            tryPlateau(after);
        }
        if (!best_ && after != samples_.end()) {
            tryDecays();
        }
        return best_;
    }

private:
    using Place = Samples::const_iterator;

    Curve built(const Spec& curve) const { return buildCurve(curve, {{.steps = steps_}}); }

    /// The warm-up ends between the samples either side of the highest.
    void tryDecays() {
        std::vector<Spec> shapes;
        for (const char* kind : {"linear", "cosine", "inverse_sqrt"}) {
            shapes.push_back(curveOf({{"kind", kind}, {"peak", 1}}));
        }
        for (const double power : {0.5, 2.0, 3.0}) {
            shapes.push_back(curveOf({{"kind", "polynomial"}, {"peak", 1}, {"power", power}}));
        }
        for (const Step warmup :
             lengthsBetween(top_ == samples_.begin() ? 0 : top_[-1].step + 1, top_[1].step)) {
            for (const Spec& shape : shapes) {
                if (warmup > 0 || shape.kind().name != "inverse_sqrt") {
                    tryLevels(warmedUp(shape, warmup), warmup, warmup);
                }
            }
        }
    }

    /// The peak is known, so any sample of the warm-up gives its length.
    void tryPlateau(Place after) {
        const bool rises = top_ != samples_.begin() && top_[-1].value > 0;
        const double length = rises ? static_cast<double>(top_[-1].step) * top_->value / top_[-1].value : 0;
        const Step warmup = std::llround(std::min(length, static_cast<double>(top_->step)));
        if (after == samples_.end()) {
            offer(warmup == 0 ? constantCurve(top_->value) : straightLines({{0, 0}, {warmup, top_->value}}),
                  0);
        } else {
            for (const Step start : lengthsBetween(after[-1].step, after->step - 1)) {
                for (const char* shape : {"linear", "cosine", "sqrt"}) {
                    const Json json{
                        {"kind", "wsd"}, {"peak", 1}, {"decay", steps_ - start}, {"shape", shape}};
                    tryLevels(warmedUp(curveOf(json), warmup), warmup, start);
                }
            }
        }
        if (best_ && !rises && top_->step > 0) {
            best_->hasRivals = true;
        }
    }

    /// A value is peak·a + end·b, where `shape` gives a. The highest and the last sample settle the two.
    void tryLevels(const Spec& shape, Step warmup, Step decayStart) {
        const auto decaying =
            samples_.end() - std::ranges::upper_bound(samples_, decayStart, {}, &Sample::step);
        if (decaying < 2) {
            return;
        }
        const Curve unit = built(shape);
        const Sample& last = samples_.back();
        const double topA = unit.at(top_->step);
        const double topB = top_->step < warmup ? 0 : 1 - topA;
        const double lastA = unit.at(last.step);
        const double lastB = 1 - lastA;
        const bool mayEndAbove = decaying > 2 && shape.kind().findField("end");
        const double determinant = topA * lastB - topB * lastA;
        const double end = mayEndAbove ? (topA * last.value - lastA * top_->value) / determinant : 0;
        const double peak = (top_->value - end * topB) / topA;
        if (!std::isfinite(peak) || peak <= 0 || end < -0.1 * tolerance * peak || end >= peak) {
            return;
        }
        const Level high = roundest(peak, peak);
        const Level low = roundest(end, peak);
        const Spec curve = shape.with("peak", high.value);
        offer(low.value > 0 ? curve.with("end", low.value) : curve, high.digits + low.digits);
    }

    void offer(const Spec& curve, int digits) {
        const Curve values = built(curve);
        const auto misses = [&](const Sample& sample) {
            return !(std::abs(values.at(sample.step) - sample.value) <= tolerance * top_->value);
        };
        if (misses(samples_.front()) || std::any_of(samples_.rbegin(), samples_.rend(), misses)) {
            return;
        }
        const bool hasRivals = best_.has_value();
        if (!best_ || digits < best_->digits) {
            best_ = {curve, digits};
        }
        best_->hasRivals = hasRivals;
    }

    const Samples& samples_;
    Step steps_;
    Place top_;
    std::optional<Recognised> best_;
};

} // namespace

std::optional<Recognised> recogniseSchedule(const Samples& samples, Step steps) {
    return samples.size() < 3 ? std::nullopt : Search(samples, steps).run();
}

} // namespace lrlab::importing
