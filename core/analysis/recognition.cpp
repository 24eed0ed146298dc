#include "core/analysis/recognition.h"

#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <cmath>
#include <ranges>

namespace lrlab {
namespace {

/// Of a wider range, only round lengths are tried.
constexpr Step mostLengths = 20'000;

struct Level {
    double value = 0;
    int digits = 0;
};

Level roundest(double value, double within) {
    Level level;
    while (std::abs(level.value - value) > within && level.digits < 17) {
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

/// To four digits or fewer. It is quicker than `roundest`.
bool isRound(double value, double tolerance) {
    const double scaled = value / std::pow(10.0, std::floor(std::log10(value)) - 3);
    return std::abs(scaled - std::round(scaled)) < 1000 * tolerance;
}

Spec warmedUp(const Spec& curve, Step warmup) {
    return warmup == 0 ? curve : curve.with("warmup", Duration::ofSteps(warmup));
}

class Search {
public:
    Search(const CurveSamples& samples, Step steps, bool maySkip, double tolerance)
        : samples_(samples), steps_(steps), maySkip_(maySkip), tolerance_(tolerance),
          top_(std::ranges::max_element(samples, {}, &CurveSample::value)) {}

    std::optional<Recognised> run() {
        const auto after = std::find_if(top_, samples_.end(),
                                        [&](const CurveSample& one) { return one.value != top_->value; });
        if (after - top_ > 1) {
            tryPlateau(after);
        }
        if (!best_ && after != samples_.end()) {
            tryDecays();
        }
        return best_;
    }

private:
    using Place = CurveSamples::const_iterator;

    Curve built(const Spec& curve) const { return buildCurve(curve, {{.steps = steps_}}); }

    /// The scaler skips some updates while it finds its scale, and about one in 2,000 after that.
    Step mostSkippedIn(Step steps) const { return maySkip_ ? 24 + steps / 1000 : 0; }

    /// The warm-up ends between the samples either side of the highest.
    void tryDecays() {
        std::vector<Spec> shapes;
        for (const char* kind : {"linear", "cosine", "inverse_sqrt"}) {
            shapes.push_back(curveOf({{"kind", kind}, {"peak", 1}}));
        }
        for (const double power : {0.5, 2.0, 3.0}) {
            shapes.push_back(curveOf({{"kind", "polynomial"}, {"peak", 1}, {"power", power}}));
        }
        for (const Step warmup : lengthsBetween(
                 top_ == samples_.begin() ? 0
                                          : std::max<Step>(0, top_[-1].step + 1 - mostSkippedIn(top_->step)),
                 top_[1].step)) {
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
        for (Step delay = 0; delay <= (rises ? mostSkippedIn(top_->step) : 0) && !best_; ++delay) {
            const double length =
                rises ? static_cast<double>(top_[-1].step - delay) * top_->value / top_[-1].value : 0;
            if (length < 0 || (delay > 0 && std::abs(length - std::round(length)) > 1000 * tolerance_)) {
                continue;
            }
            tryAfterWarmup(std::llround(std::min(length, static_cast<double>(top_->step))), after);
        }
        if (best_ && !rises && top_->step > 0) {
            best_->hasRivals = true;
        }
    }

    void tryAfterWarmup(Step warmup, Place after) {
        if (after == samples_.end()) {
            offer(warmup == 0 ? constantCurve(top_->value) : straightLines({{0, 0}, {warmup, top_->value}}),
                  0);
            return;
        }
        for (const Step start :
             lengthsBetween(std::max(warmup, after[-1].step - mostSkippedIn(after->step)), after->step - 1)) {
            for (const char* shape : {"linear", "cosine", "sqrt"}) {
                const Json json{{"kind", "wsd"}, {"peak", 1}, {"decay", steps_ - start}, {"shape", shape}};
                tryLevels(warmedUp(curveOf(json), warmup), warmup, start);
            }
        }
    }

    /// A value is peak·a + end·b, where `shape` gives a. The highest and the last sample settle the two, once
    /// it is said how far each lags.
    void tryLevels(const Spec& shape, Step warmup, Step decayStart) {
        const auto decaying =
            samples_.end() - std::ranges::upper_bound(samples_, decayStart, {}, &CurveSample::step);
        if (decaying < 2) {
            return;
        }
        const Curve unit = built(shape);
        const CurveSample& last = samples_.back();
        const bool mayEndAbove = decaying > 2 && shape.kind().findField("end");
        Numbers lastAs;
        for (Step delay = 0; mayEndAbove && delay <= std::min<Step>(mostSkippedIn(last.step), 64); ++delay) {
            lastAs.push_back(unit.at(last.step - delay));
        }
        for (Step delay = 0; delay <= mostSkippedIn(top_->step); ++delay) {
            const double topA = unit.at(top_->step - delay);
            const double topB = top_->step - delay < warmup ? 0 : 1 - topA;
            const auto tryEnd = [&](double end) {
                const double peak = (top_->value - end * topB) / topA;
                // With so many delays to choose from, only round levels are evidence.
                return std::isfinite(peak) && peak > 0 && end >= 0 && end < peak &&
                       (!maySkip_ || end == 0 || (isRound(peak, tolerance_) && isRound(end, tolerance_))) &&
                       tryCurve(shape, unit, warmup, peak, end);
            };
            tryEnd(0);
            for (const double lastA : lastAs | std::views::drop(delay)) {
                const double end =
                    (topA * last.value - lastA * top_->value) / (topA * (1 - lastA) - topB * lastA);
                // Early in a decay, the last digits of the rates move the end far.
                for (int digits = tryEnd(end) ? 3 : 0; digits > 0; --digits) {
                    tryEnd(roundToDigits(end, digits));
                }
            }
            if (topA == 1 && decayStart > warmup) {
                break;
            }
        }
    }

    /// Returns whether it has the samples.
    bool tryCurve(const Spec& shape, const Curve& unit, Step warmup, double peak, double end) {
        const auto valueAt = [&](Step step) {
            const double share = unit.at(step);
            return peak * share + (step < warmup ? 0 : end * (1 - share));
        };
        if (!delayUnder(valueAt)) {
            return false;
        }
        const Level high = roundest(peak, 0.1 * tolerance_ * peak);
        const Level low = roundest(end, 0.1 * tolerance_ * peak);
        const Spec curve = shape.with("peak", high.value);
        offer(low.value > 0 ? curve.with("end", low.value) : curve, high.digits + low.digits);
        return true;
    }

    /// How far the last sample lags behind the curve; empty unless each lies on it.
    template <class ValueAt> std::optional<Step> delayUnder(const ValueAt& valueAt) const {
        const auto delayOf = [&](const CurveSample& sample, Step least, Step most) -> std::optional<Step> {
            for (Step delay = least; delay <= most; ++delay) {
                if (std::abs(valueAt(sample.step - delay) - sample.value) <= tolerance_ * top_->value) {
                    return delay;
                }
            }
            return std::nullopt;
        };
        // Most wrong curves have a warm-up that fits, so they are first tried further on.
        const CurveSample& late =
            samples_[(samples_.size() + static_cast<std::size_t>(top_ - samples_.begin())) / 2];
        std::optional<Step> delay =
            delayOf(late, 0, mostSkippedIn(late.step)) ? std::optional<Step>(0) : std::nullopt;
        for (auto sample = samples_.begin(); delay && sample != samples_.end(); ++sample) {
            delay = delayOf(*sample, *delay, mostSkippedIn(sample->step));
        }
        return delay;
    }

    void offer(const Spec& curve, int digits) {
        const std::optional<Step> delay =
            delayUnder([values = built(curve)](Step step) { return values.at(step); });
        if (!delay || (best_ && best_->curve == curve)) {
            return;
        }
        const bool hasRivals = best_.has_value();
        if (!best_ || std::pair(digits, *delay) < std::pair(best_->digits, best_->delay)) {
            best_ = {
                .curve = curve, .digits = digits, .delay = *delay, .decays = curve.find("peak") != nullptr};
        }
        best_->hasRivals = hasRivals;
    }

    const CurveSamples& samples_;
    Step steps_;
    bool maySkip_;
    double tolerance_;
    Place top_;
    std::optional<Recognised> best_;
};

/// With a warm-up that starts above 0, as one does that counts its steps from 1. Only points can say that.
std::optional<Recognised> afterRaisedWarmup(const CurveSamples& samples, Step steps, double tolerance) {
    const auto top = std::ranges::max_element(samples, {}, &CurveSample::value);
    if (top - samples.begin() < 3 || samples.end() - top < 4) {
        return std::nullopt;
    }
    const double slope =
        (top[-2].value - samples[0].value) / static_cast<double>(top[-2].step - samples[0].step);
    const double start = samples[0].value - slope * static_cast<double>(samples[0].step);
    const double within = tolerance * top->value;
    std::optional<Recognised> found =
        start > within && slope > 0
            ? Search(CurveSamples(top + 1, samples.end()), steps, false, tolerance).run()
            : std::nullopt;
    if (!found) {
        return std::nullopt;
    }
    const Spec& rest = found->curve;
    const std::string& kind = rest.kind().name;
    const double peak = rest.number(found->decays ? "peak" : "value");
    const Step risen = std::llround(std::clamp((peak - start) / slope, 1.0, static_cast<double>(steps)));
    Points points{{Duration::ofSteps(0), roundest(start, 0.1 * within).value},
                  {Duration::ofSteps(risen), peak}};
    if (kind == "linear" || kind == "cosine" || kind == "wsd") {
        const auto lengthOf = [&](const char* key) { return rest.duration(key).steps({steps}, ""); };
        if (const Step fall = kind == "wsd" ? steps - lengthOf("decay") : lengthOf("warmup"); fall > risen) {
            points.push_back({Duration::ofSteps(fall), peak});
        }
        points.back().shape = kind == "wsd" ? rest.text("shape") : kind;
        points.push_back({Duration::ofSteps(steps), rest.number("end")});
    }
    found->curve = Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
    ++found->digits;
    found->hasRivals = false;
    const Curve curve = buildCurve(found->curve, {{steps}});
    const auto liesOnIt = [&](const CurveSample& one) {
        return std::abs(curve.at(one.step) - one.value) <= within;
    };
    return std::ranges::all_of(samples, liesOnIt) ? found : std::nullopt;
}

} // namespace

std::optional<Recognised> recogniseSchedule(const CurveSamples& samples, Step steps, double tolerance,
                                            bool maySkip) {
    if (samples.size() < 2) {
        return std::nullopt;
    }
    // Some curve goes through any two, so those must give a round peak.
    const std::optional<Recognised> found = Search(samples, steps, maySkip, tolerance).run();
    if (!found && !maySkip) {
        return afterRaisedWarmup(samples, steps, tolerance);
    }
    return found && (samples.size() > 2 || found->digits <= 2) ? found : std::nullopt;
}

} // namespace lrlab
