#pragma once

#include "core/optimizers/rule.h"

#include <algorithm>

namespace lrlab {

/// Adafactor (arXiv:1804.04235) as Transformers has it. A matrix keeps the mean square of each row and each
/// column, in place of each weight's.
class Adafactor {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "adafactor",
             .label = "Adafactor",
             .help = "Scales steps as Adam does, but remembers only a number for each row and each column.",
             .fields = optimizerFields(
                 {flagField(
                      "scale_parameter", "Relative to size",
                      "Multiplies the rate by each parameter's root mean square. Trainer turns this off.",
                      true),
                  flagField("relative_step", "Own schedule",
                            "Ignores the design's rate, and takes min(0.01, 1/√t)."),
                  flagField("warmup_init", "Own warm-up", "Its own schedule takes t·1e-6 in place of 0.01."),
                  numberField("clip_threshold", "Clip above",
                              "Scales u down when its root mean square is above this.", 1, Bounds::above(0)),
                  numberField("decay_rate", "Forgetting", "β₂ is 1 less t to this power.", -0.8, {.high = 0}),
                  numberField("eps", "Epsilon", "ε is added to each squared gradient.", 1e-30,
                              Bounds::above(0)),
                  numberField("eps_scale", "Least size", "A smaller parameter counts as being of this size.",
                              1e-3)},
                 true)},
            {.rule = {"v ← β₂·v + (1 − β₂)·(g² + ε)", "v ≈ its rows × its columns", "u ← g / √v",
                      "w ← w − lr·size·u / max(1, rms u)"},
             .momentum = {{0, "β₁"}},
             .ownDecay = "w ← w − lr·size·decay·w",
             .reach = Reach::SeveralWeights,
             .cost = 2,
             .networkRate = 0.07,
             .surfaceRate = 0.03,
             .lengthPower = 0.25,
             .ownScheduleFlag = "relative_step",
             .torchDecoupledClass = "Adafactor"}};
        return kind;
    }

    explicit Adafactor(const Spec& options)
        : isRelative_(options.flag("scale_parameter")), ownSchedule_(options.flag("relative_step")),
          ownWarmup_(options.flag("warmup_init")), clipAbove_(options.number("clip_threshold")),
          forgetting_(options.number("decay_rate")), eps_(options.number("eps")),
          leastSize_(options.number("eps_scale")) {}

    static Slots weightSlots() { return {{"mean", "m", 0, true}, {"square", "v"}}; }

    /// Over the last two dimensions.
    static Slots matrixSlots(const Shape& shape) {
        Shape rows = shape;
        Shape columns = shape;
        rows.back() = columns[shape.size() - 2] = 1;
        return {{"mean"}, {.name = "row_square", .shape = rows}, {.name = "column_square", .shape = columns}};
    }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        const double t = counts.updates;
        const double momentum = values[Channel::Momentum];
        Coefficients k{};
        k[Rate] =
            ownSchedule_ ? std::min(ownWarmup_ ? 1e-6 * t : 1e-2, 1 / std::sqrt(t)) : values[Channel::Lr];
        k[AddSquare] = std::pow(t, forgetting_);
        k[KeepSquare] = 1 - k[AddSquare];
        // With no momentum, m is left alone.
        k[AddMean] = momentum == 0 ? 0 : 1 - momentum;
        k[KeepMean] = 1 - k[AddMean];
        k[FollowMean] = momentum;
        k[FollowStep] = 1 - momentum;
        k[Epsilon] = eps_;
        return k;
    }

    Strings working(const RuleMoment& now, Symbols& symbols) const {
        symbols["lr"] = now.k[Rate];
        symbols["β₂"] = now.k[KeepSquare];
        symbols["size"] = isRelative_ ? std::max(leastSize_, std::abs(symbols["w"])) : 1;
        symbols["d"] = clipAbove_;
        Strings lines{kind().traits.rule.front(), "u ← g / √v", "u ← lr·size·u / max(1, |u| / d)"};
        if (now.k[OwnDecay] != 0) {
            lines.push_back(kind().traits.ownDecay);
        }
        if (now.k[FollowMean] != 0) {
            lines.emplace_back("m ← β₁·m + (1 − β₁)·u");
        }
        lines.emplace_back(now.k[FollowMean] != 0 ? "w ← w − m" : "w ← w − u");
        return lines;
    }

    template <class V, class State, class K>
    static Terms<V> ownTerms(const V& weight, const V& gradient, State& state, const K& k) {
        blendIn(state[1], k[KeepSquare], plusProduct(k[Epsilon], gradient, gradient), k[AddSquare]);
        return {gradient * gradient / state[1], weight * weight};
    }

    template <class V, class K> void afterOwnSums(const Terms<V>& sums, double size, K& k) const {
        const auto [stepSize, shrink] = stepAndShrink(sums, size, k);
        k[StepSize] = stepSize;
        k[Shrink] = shrink;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        takeStep(gradient * k[StepSize] / squareRoot(state[1]), weight, state[0], k);
    }

    template <class T, class K>
    void updateMatrix(T& weight, const T& gradient, std::vector<T>& state, const K& k) const {
        const T squares = gradient.square();
        const T& rows = state[1].lerp_(squares.mean(-1, true) + k[Epsilon], k[AddSquare]);
        const T& columns = state[2].lerp_(squares.mean(-2, true) + k[Epsilon], k[AddSquare]);
        T along = gradient * (rows / rows.mean(-2, true)).rsqrt();
        along *= columns.rsqrt();
        const auto [stepSize, shrink] = stepAndShrink(Terms<T>{along.square().sum(), weight.square().sum()},
                                                      static_cast<double>(weight.numel()), k);
        weight *= shrink;
        if (isKnownToBe(k[FollowMean], 0)) {
            weight.addcmul_(along, stepSize, -1);
        } else {
            takeStep(along.mul_(stepSize), weight, state[0], k);
        }
    }

private:
    enum Coefficient : std::uint8_t {
        Rate = FirstOwnCoefficient,
        KeepSquare,
        AddSquare,
        KeepMean,
        AddMean,
        FollowMean,
        FollowStep,
        Epsilon,
        StepSize
    };

    /// From the sums of the squares of u and of the weights.
    template <class V, class K> Terms<V> stepAndShrink(const Terms<V>& sums, double size, const K& k) const {
        const V scale =
            isRelative_ ? noLessThan(squareRoot(sums[1] / size), leastSize_) : zerosLike(sums[1]) + 1;
        const V rate = scale * k[Rate];
        return {rate / noLessThan(squareRoot(sums[0] / size) / clipAbove_, 1), 1 - rate * k[OwnDecay]};
    }

    template <class V, class K> static void takeStep(const V& step, V& weight, V& mean, const K& k) {
        weight -= mean * k[FollowMean] + step * k[FollowStep];
        mean *= k[KeepMean];
        mean += step * k[AddMean];
    }

    bool isRelative_;
    bool ownSchedule_;
    bool ownWarmup_;
    double clipAbove_;
    double forgetting_;
    double eps_;
    double leastSize_;
};

} // namespace lrlab
