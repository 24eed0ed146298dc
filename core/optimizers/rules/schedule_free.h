#pragma once

#include "core/optimizers/rule.h"

#include <algorithm>

namespace lrlab {

/// "The Road Less Scheduled" (arXiv:2405.15682), with the defaults of `schedulefree`. z takes the steps, a is
/// their average, and the weights lie between the two. The average is kept, and not worked out from the other
/// two, so that momentum may change or be 0.
class ScheduleFree {
public:
    explicit ScheduleFree(const Spec& options)
        : warmup_(options.number("warmup_steps")), stepPower_(options.number("r")),
          ratePower_(options.number("weight_lr_power")) {}

protected:
    static Slots pointSlots() {
        return {{.name = "fast", .symbol = "z", .isMomentum = true, .start = Slot::Start::Weights},
                {.name = "average",
                 .symbol = "a",
                 .isMomentum = true,
                 .start = Slot::Start::Weights,
                 .isResult = true}};
    }

    Coefficients averagingCoefficients(const ChannelValues& values, UpdateCounts& counts) const {
        Coefficients k{};
        k[Rate] = values[Channel::Lr] * (counts.updates < warmup_ ? counts.updates / warmup_ : 1);
        counts.highestRate = std::max(counts.highestRate, k[Rate]);
        const double weight = std::pow(counts.updates, stepPower_) * std::pow(counts.highestRate, ratePower_);
        counts.weightOfSteps += weight;
        k[Share] = weight > 0 ? weight / counts.weightOfSteps : 0;
        k[TowardAverage] = values[Channel::Momentum];
        return k;
    }

    enum Coefficient : std::uint8_t {
        Rate = FirstOwnCoefficient,
        Share,
        TowardAverage,
        FirstFreeCoefficient
    };

    static constexpr const char* averageRule = "a ← a + c·(z − a)";
    static constexpr const char* decayLine = "z ← z − lr·decay·w";

    static std::vector<Field> fieldsWith(std::vector<Field> own) {
        own.insert(
            own.end(),
            {advancedWholeField(
                 "warmup_steps", "Own warm-up",
                 "Updates over which it raises the rate by itself. A warm-up of the curve does the same.",
                 0.0, Bounds::between(0, limits::scheduleSteps)),
             numberField("r", "Step power", "Update t counts in the average as t to this power.", 0,
                         Bounds::between(0, 16)),
             numberField("weight_lr_power", "Rate power",
                         "An update also counts as the highest rate so far, to this power.", 2,
                         Bounds::between(0, 16))});
        return optimizerFields(std::move(own), true);
    }

    /// `first` must end with z's step.
    static Strings linesAfter(Strings first, const char* blend, const RuleMoment& now, Symbols& symbols) {
        symbols["lr"] = now.k[Rate];
        symbols["c"] = now.k[Share];
        if (now.k[OwnDecay] != 0) {
            first.emplace_back(decayLine);
        }
        first.insert(first.end(), {averageRule, blend});
        return first;
    }

    template <class V, class State, class K>
    static void stepAlong(const V& direction, V& weight, State& state, const K& k) {
        V& fast = state[0];
        V& average = state[1];
        fast -= plusProduct(direction, weight, k[OwnDecay]) * k[Rate];
        average += (fast - average) * k[Share];
        overwrite(weight, plusProduct(fast, average - fast, k[TowardAverage]));
    }

private:
    double warmup_;
    double stepPower_;
    double ratePower_;
};

class ScheduleFreeSgd : public ScheduleFree {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{{.name = "schedule_free_sgd",
                                         .label = "Schedule-free SGD",
                                         .help = "SGD that averages its steps in place of a falling rate. "
                                                 "The average a is validated and saved.",
                                         .fields = fieldsWith({})},
                                        {.rule = {stepRule, averageRule, blendRule},
                                         .momentum = {{0.9, "μ"}},
                                         .ownDecay = decayLine,
                                         .networkRate = 0.5,
                                         .surfaceRate = 1e-3,
                                         .lengthPower = 0.1,
                                         .wantsConstantRate = true,
                                         .torchDecoupledClass = "ScheduleFreeSGD"}};
        return kind;
    }

    using ScheduleFree::ScheduleFree;

    static Slots weightSlots() { return pointSlots(); }

    Coefficients next(const ChannelValues& values, UpdateCounts& counts) const {
        return averagingCoefficients(values, counts);
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        return linesAfter({stepRule}, blendRule, now, symbols);
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        stepAlong(gradient, weight, state, k);
    }

private:
    static constexpr const char* stepRule = "z ← z − lr·g";
    static constexpr const char* blendRule = "w ← μ·a + (1 − μ)·z";
};

class ScheduleFreeAdamW : public ScheduleFree {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{{.name = "schedule_free_adamw",
                                         .label = "Schedule-free AdamW",
                                         .help = "AdamW that averages its steps in place of a falling rate. "
                                                 "The average a is validated and saved.",
                                         .fields = fieldsWith({epsilonField()})},
                                        {.rule = {squareRule, stepRule, averageRule, blendRule},
                                         .momentum = {{0.9, "β₁"}},
                                         .beta2 = {{0.999, "β₂"}},
                                         .ownDecay = decayLine,
                                         .networkRate = 0.01,
                                         .surfaceRate = 0.1,
                                         .lengthPower = 0.15,
                                         .wantsConstantRate = true,
                                         .torchDecoupledClass = "ScheduleFreeAdamW"}};
        return kind;
    }

    explicit ScheduleFreeAdamW(const Spec& options) : ScheduleFree(options), eps_(options.number("eps")) {}

    static Slots weightSlots() {
        Slots all = pointSlots();
        all.push_back({"square", "v"});
        return all;
    }

    Coefficients next(const ChannelValues& values, UpdateCounts& counts) const {
        Coefficients k = averagingCoefficients(values, counts);
        k[Keep] = values[Channel::Beta2];
        k[Add] = 1 - k[Keep];
        k[RootCorrection] = 1 / std::sqrt(1 - std::pow(k[Keep], counts.updates));
        k[Epsilon] = eps_;
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        return linesAfter({squareRule, "v′ ← v / (1 − β₂^t)", stepRule}, blendRule, now, symbols);
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        blendIn(state[2], k[Keep], gradient * gradient, k[Add]);
        stepAlong(gradient / plusProduct(k[Epsilon], squareRoot(state[2]), k[RootCorrection]), weight, state,
                  k);
    }

private:
    enum OwnCoefficient : std::uint8_t { Keep = FirstFreeCoefficient, Add, RootCorrection, Epsilon };

    static constexpr const char* squareRule = "v ← β₂·v + (1 − β₂)·g²";
    static constexpr const char* stepRule = "z ← z − lr·g / (√v′ + ε)";
    static constexpr const char* blendRule = "w ← β₁·a + (1 − β₁)·z";

    double eps_;
};

} // namespace lrlab
