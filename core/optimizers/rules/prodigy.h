#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// Prodigy's Adam form (arXiv:2306.06101), with the defaults of `prodigyopt`. d is a lower bound on the
/// distance from the first weights to a solution, and serves as the rate.
class Prodigy : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "prodigy",
             .label = "Prodigy",
             .help =
                 "Adam that estimates its own rate, d. The schedule multiplies d, so its peak should be 1.",
             .fields = optimizerFields(
                 {epsilonField(),
                  numberField("d0", "First d", "The estimate that it starts from. d never falls.", 1e-6,
                              Bounds::above(0)),
                  numberField("d_coef", "Boldness", "Multiplies each estimate of d.", 1, Bounds::above(0)),
                  optionalField("growth_rate", "Growth limit", "d grows by at most this factor an update.",
                                "none", Bounds::atLeast(1)),
                  optionalField("beta3", "β₃", "How much of r and s each update keeps.", "√β₂",
                                Bounds::fraction()),
                  flagField("use_bias_correction", "Correct bias",
                            "Corrects m and v for their start at 0, as Adam does."),
                  flagField("safeguard_warmup", "Guard warm-up",
                            "Keeps the schedule out of s, so that a warm-up does not inflate d.")},
                 true)},
            withBetas({.rule = {"r ← β₃·r + lr·d²·g·(w₀ − w)", "s ← β₃·s + lr·d²·g", "d ← max(d, Σr / Σ|s|)",
                                "m, v ← Adam's, of d·g", "w ← w − lr·d·m / (√v + d·ε)"},
                       .ownDecay = "w ← w − lr·d·decay·w",
                       .reach = Reach::SeveralWeights,
                       .networkRate = 1,
                       .surfaceRate = 1,
                       .findsOwnRate = true,
                       .torchDecoupledClass = "Prodigy"})};
        return kind;
    }

    /// A step at rate 0 would tell it nothing of the distance.
    static constexpr bool needsRate = true;

    explicit Prodigy(const Spec& options)
        : Moments(options), first_(options.number("d0")), boldness_(options.number("d_coef")),
          growth_(options.find("growth_rate") ? options.number("growth_rate") : 1e30),
          beta3_(options.find("beta3") ? std::optional(options.number("beta3")) : std::nullopt),
          correctsBias_(options.flag("use_bias_correction")),
          guardsWarmup_(options.flag("safeguard_warmup")) {}

    static Slots weightSlots() {
        Slots all = Moments::weightSlots();
        all.insert(all.end(), {{"sum", "s"},
                               {"progress", "r"},
                               {.name = "start", .symbol = "w₀", .start = Slot::Start::Weights}});
        return all;
    }

    double firstEstimate() const { return first_; }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        Coefficients k = adamCoefficients(values, counts);
        k[Rate] = correctsBias_ ? k[StepSize] / k[RootCorrection] : values[Channel::Lr];
        // With no momentum the step is the gradient's, and m is left alone.
        const bool isPlain = values[Channel::Momentum] == 0;
        k[StepSize] = isPlain ? 0 : k[Rate];
        k[GradientStep] = isPlain ? k[Rate] : 0;
        k[KeepMean] = isPlain ? 1 : k[KeepMean];
        k[AddMean] = 1 - k[KeepMean];
        k[KeepSums] = beta3_.value_or(std::sqrt(values[Channel::Beta2]));
        k[AddSum] = guardsWarmup_ ? 1 : k[Rate];
        k[First] = first_;
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        const bool isPlain = now.values[Channel::Momentum] == 0;
        symbols["lr"] = now.k[Rate];
        symbols["d"] = std::sqrt(now.k[AddSquare] / (1 - now.k[KeepSquare]));
        symbols["d′"] = now.k[RateEstimate];
        Strings lines{"v ← β₂·v + (1 − β₂)·d²·g²",
                      isPlain ? "w ← w − lr·d·d′·g / (√v + d′·ε)" : "w ← w − lr·d·m / (√v + d′·ε)"};
        if (!isPlain) {
            lines.emplace(lines.begin(), "m ← β₁·m + (1 − β₁)·d·g");
        }
        if (now.k[OwnDecay] != 0) {
            lines.insert(lines.begin(), kind().traits.ownDecay);
        }
        // Unless the growth limit had its say.
        if (std::abs(std::max(symbols["d"], now.k[Guess]) / symbols["d′"] - 1) < 1e-9) {
            symbols["Σr/Σ|s|"] = now.k[Guess];
            lines.emplace(lines.begin(), "d′ ← max(d, Σr/Σ|s|)");
        }
        return lines;
    }

    template <class V, class State, class K>
    Terms<V> pooledTerms(const V& weight, const V& gradient, State& state, const K& k) const {
        // Dividing by the first d changes no ratio, and keeps the sums within a float's range.
        const V scale = k[RateEstimate] / k[First] * k[RateEstimate];
        blendIn(state[2], k[KeepSums], gradient, scale * k[AddSum]);
        blendIn(state[3], k[KeepSums], gradient * (state[4] - weight), scale * k[Rate]);
        return {state[3], magnitude(state[2])};
    }

    template <class V, class K> void afterPooling(const Terms<V>& sums, K& k) const {
        const V d = k[RateEstimate];
        const V guess = choose(sums[1] > 0, sums[0] / sums[1] * boldness_, d);
        const V largest = choose(guess > k[LargestEstimate], guess, k[LargestEstimate]);
        // Its first rise is free of the limit.
        const V limit = choose(d == k[First], largest, d * growth_);
        k[Guess] = guess;
        k[LargestEstimate] = largest;
        k[RateEstimate] = choose(largest < limit, largest, limit);
        k[AddMean] = k[AddMean] * d;
        k[AddSquare] = k[AddSquare] * d * d;
        k[StepSize] = k[StepSize] * d;
        k[GradientStep] = k[GradientStep] * d * k[RateEstimate];
        k[Epsilon] = k[Epsilon] * k[RateEstimate];
        k[Shrink] = 1 - k[Rate] * d * k[OwnDecay];
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        weight -= plusProduct(gradient * k[GradientStep], state[0], k[StepSize]) /
                  (squareRoot(state[1]) + k[Epsilon]);
    }

private:
    enum OwnCoefficient : std::uint8_t { Rate = FirstFreeCoefficient, KeepSums, AddSum, First, Guess };

    double first_;
    double boldness_;
    double growth_;
    std::optional<double> beta3_;
    bool correctsBias_;
    bool guardsWarmup_;
};

} // namespace lrlab
