#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// LAMB (arXiv:1904.00962), with timm's defaults and its clipping.
class Lamb : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "lamb",
             .label = "LAMB",
             .help = "Adam, with each parameter's step scaled to that parameter's own size. So a lone "
                     "weight, as on a surface, cannot get past 0.",
             .fields = optimizerFields(
                 {epsilonField(1e-6),
                  numberField("max_grad_norm", "Own clip norm",
                              "First scales the gradient of all LAMB's groups down to this norm; 0 for off.",
                              1),
                  flagField("trust_clip", "Cap the ratio", "Keeps ‖w‖ / ‖u‖ from going above 1."),
                  flagField("always_adapt", "Always scale",
                            "Scales the steps of parameters with no decay too, which else take Adam's.")},
                 true)},
            withBetas({.rule = {meanRule, squareRule, directionRule, "w ← w − lr·u·‖w‖ / ‖u‖"},
                       .decay = 0.01,
                       .ownDecay = "u ← u + decay·w",
                       .reach = Reach::SeveralWeights,
                       .networkRate = 0.01,
                       .surfaceRate = 0.03,
                       .lengthPower = 0.35,
                       .torchDecoupledClass = "Lamb"})};
        return kind;
    }

    explicit Lamb(const Spec& options)
        : Moments(options), largestNorm_(options.number("max_grad_norm")),
          capsRatio_(options.flag("trust_clip")), alwaysScales_(options.flag("always_adapt")) {}

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        Coefficients k = adamCoefficients(values, counts);
        k[MeanCorrection] = 1 / (1 - std::pow(k[KeepMean], counts.updates));
        k[StepSize] = values[Channel::Lr];
        k[Clip] = k[Ratio] = 1;
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        symbols["c"] = now.k[Clip];
        Strings lines{meanRule, squareRule, meanCorrection, squareCorrection, directionRule};
        if (now.k[Clip] != 1) {
            lines.emplace(lines.begin(), "g ← c·g");
        }
        if (now.k[OwnDecay] != 0) {
            lines.push_back(kind().traits.ownDecay);
        }
        lines.emplace_back(now.k[Ratio] == 1 ? "w ← w − lr·u" : "w ← w − lr·u·|w| / |u|");
        return lines;
    }

    template <class V, class State, class K>
    static Terms<V> pooledTerms(const V&, const V& gradient, State&, const K&) {
        return {gradient * gradient, zerosLike(gradient)};
    }

    template <class V, class K> void afterPooling(const Terms<V>& sums, K& k) const {
        if (largestNorm_ > 0) {
            k[Clip] = 1 / noLessThan(squareRoot(sums[0]) / largestNorm_, 1);
        }
    }

    template <class V, class State, class K>
    static Terms<V> ownTerms(const V& weight, const V& gradient, State& state, const K& k) {
        track(gradient * k[Clip], state, k);
        const V along = direction(weight, state, k);
        return {weight * weight, along * along};
    }

    template <class V, class K> void afterOwnSums(const Terms<V>& sums, double, K& k) const {
        const V one = k[Ratio];
        const V scales = isPositive(sums[0]) * isPositive(sums[1]) * (alwaysScales_ ? one : k[OwnDecay]);
        const V ratio = choose(scales > 0, squareRoot(sums[0] / sums[1]), one);
        k[Ratio] = capsRatio_ ? choose(ratio < one, ratio, one) : ratio;
    }

    template <class V, class State, class K>
    void update(V& weight, const V&, State& state, const K& k) const {
        weight -= direction(weight, state, k) * (k[StepSize] * k[Ratio]);
    }

private:
    enum OwnCoefficient : std::uint8_t { MeanCorrection = FirstFreeCoefficient, Clip, Ratio };

    static constexpr const char* directionRule = "u ← m′ / (√v′ + ε)";

    template <class V, class State, class K> static V direction(const V& weight, State& state, const K& k) {
        return plusProduct(state[0] * k[MeanCorrection] / divisor(state[1], k), weight, k[OwnDecay]);
    }

    double largestNorm_;
    bool capsRatio_;
    bool alwaysScales_;
};

} // namespace lrlab
