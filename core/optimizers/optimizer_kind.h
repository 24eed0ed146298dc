#pragma once

#include "core/curves/channel.h"
#include "core/schema/spec.h"

namespace lrlab {

/// How much of the model one update looks at.
enum class Reach : std::uint8_t { EachWeight, EachMatrix, WholeModel };

/// What an optimizer makes of the `momentum` or the `beta2` channel.
struct ChannelUse {
    double fallback = 0;
    /// Its letter in the update rule.
    std::string symbol;
};

/// What the project file, the forms and the exports know of an optimizer.
struct OptimizerKind : Kind {
    struct Traits {
        /// Short lines for people to read: w is a weight, g its gradient and t counts updates from 1.
        Strings rule;
        std::optional<ChannelUse> momentum;
        std::optional<ChannelUse> beta2;
        double decay = 0;
        Reach reach = Reach::EachWeight;
        /// One-cycle peaks that suit a small network and Rosenbrock's valley; 0 when the rate has no effect.
        double networkRate = 0;
        double surfaceRate = 0;
        /// The best peak falls as the run's length to this power. It is largest for steps of a fixed size,
        /// whose noise only a lower rate damps, and 0 where the steps shrink by themselves.
        double lengthPower = 0;
        /// Momentum m makes its steps 1 / (1 − m) times as long.
        bool momentumAddsUp = false;
        /// It solves for the weights from the rate, so a falling rate shrinks them to nothing.
        bool wantsConstantRate = false;
        /// Options that it gets when it is chosen in a form, where the defaults are a poor start.
        Spec::Values starter;
        /// Its classes in exported PyTorch code, for decay that joins the gradient and for decoupled decay.
        /// With one of them the export does the other itself, and with neither it refuses.
        std::string torchClass;
        std::string torchDecoupledClass;
    } traits;

    /// Empty for a channel that the optimizer lacks. That of `lr` is unused, since a project must give one.
    std::optional<double> fallback(Channel channel) const;
    bool usesRate() const { return traits.networkRate > 0; }
};

const Registry& optimizerKinds();

inline Spec optimizerOf(std::string_view kind) { return Spec(findKind(optimizerKinds(), kind)); }

inline const OptimizerKind& optimizerKind(const Spec& optimizer) {
    return static_cast<const OptimizerKind&>(optimizer.kind());
}

/// The line that weight decay puts before the optimizer's `rule`.
inline const char* decayRule(const Spec& optimizer) {
    return optimizer.flag("decoupled") ? "w ← w − lr·decay·w" : "g ← g + decay·w";
}

/// `own`, followed by the fields that every optimizer has.
std::vector<Field> optimizerFields(std::vector<Field> own, bool decoupledByDefault = false);
bool isSharedOptimizerField(const Field& field);

Field flagField(const char* name, const char* label, const char* help, bool fallback = false);
Field numberField(const char* name, const char* label, const char* help, double fallback,
                  Bounds bounds = Bounds::atLeast(0));
Field epsilonField(double fallback = 1e-8);

} // namespace lrlab
