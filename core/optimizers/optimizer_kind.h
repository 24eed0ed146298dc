#pragma once

#include "core/curves/channel.h"
#include "core/schema/spec.h"

namespace lrlab {

/// How much of the model one update looks at.
enum class Reach : std::uint8_t { EachWeight, SeveralWeights, WholeModel };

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
        /// The line by which its rule applies decoupled decay; empty where the weights just shrink first.
        std::string ownDecay;
        Reach reach = Reach::EachWeight;
        /// It takes no parameter of fewer than two dimensions.
        bool onlyMatrices = false;
        /// A step of a small network under it, in steps under AdamW.
        double cost = 1;
        /// One-cycle peaks that suit a small network and Rosenbrock's valley; 0 when the rate has no effect.
        double networkRate = 0;
        double surfaceRate = 0;
        /// The best peak falls as the run's length to this power. It is largest for steps of a fixed size,
        /// whose noise only a lower rate damps, and 0 where the steps shrink by themselves.
        double lengthPower = 0;
        /// Momentum m makes its steps 1 / (1 − m) times as long.
        bool momentumAddsUp = false;
        /// A falling rate gains it nothing, or shrinks the weights that it solves for.
        bool wantsConstantRate = false;
        /// It estimates a rate as it goes, which the design's only multiplies.
        bool findsOwnRate = false;
        /// A flag with which it ignores the design's rate.
        std::string ownScheduleFlag;
        /// Options that it gets when it is chosen in a form, where the defaults are a poor start.
        Spec::Values starter;
        /// Its classes in Python, of torch.optim or of `lrlab.standalone`, for decay that joins the gradient
        /// and for decoupled decay. With one of them the export does the other itself, and with neither it
        /// refuses.
        std::string torchClass;
        std::string torchDecoupledClass;
    } traits;

    /// Empty for a channel that the optimizer lacks. That of `lr` is unused, since a project must give one.
    std::optional<double> fallback(Channel channel) const;
};

const Registry& optimizerKinds();

inline Spec optimizerOf(std::string_view kind) { return Spec(findKind(optimizerKinds(), kind)); }

inline const OptimizerKind& optimizerKind(const Spec& optimizer) {
    return static_cast<const OptimizerKind&>(optimizer.kind());
}

/// False where the design's rate has no effect on its steps.
bool usesRate(const Spec& optimizer);
/// Why a search for its rate would be pointless; empty where it is not.
std::string whyNoRateToFind(const Spec& optimizer);

inline bool isCautious(const Spec& optimizer) {
    return optimizer.find("cautious") && optimizer.flag("cautious");
}

/// Its kind, as a message names it.
inline std::string optimizerWords(const Spec& optimizer) {
    return (isCautious(optimizer) ? "cautious " : "") + optimizer.kind().name;
}

inline Reach reachOf(const Spec& optimizer) {
    return isCautious(optimizer) ? Reach::SeveralWeights : optimizerKind(optimizer).traits.reach;
}

inline bool decaysItself(const Spec& optimizer) {
    return optimizer.flag("decoupled") && !optimizerKind(optimizer).traits.ownDecay.empty();
}

/// The line that weight decay adds to the optimizer's `rule`.
std::string decayRule(const Spec& optimizer);

/// `own`, followed by the fields that every optimizer has.
std::vector<Field> optimizerFields(std::vector<Field> own, bool decoupledByDefault = false);
bool isSharedOptimizerField(const Field& field);

Field flagField(const char* name, const char* label, const char* help, bool fallback = false);
Field numberField(const char* name, const char* label, const char* help, double fallback,
                  Bounds bounds = Bounds::atLeast(0));
/// Under "More settings", as those two are.
Field advancedWholeField(const char* name, const char* label, const char* help, double fallback,
                         Bounds bounds);
/// A number that may be left out, which `placeholder` then explains.
Field optionalField(const char* name, const char* label, const char* help, const char* placeholder,
                    Bounds bounds);
Field epsilonField(double fallback = 1e-8);
Field cautiousField();

} // namespace lrlab
