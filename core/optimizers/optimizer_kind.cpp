#include "core/optimizers/optimizer_kind.h"

#include "core/optimizers/registry.h"

namespace lrlab {

std::optional<double> OptimizerKind::fallback(Channel channel) const {
    if (channel == Channel::Lr || channel == Channel::WeightDecay) {
        return channel == Channel::Lr ? 0 : traits.decay;
    }
    const auto& use = channel == Channel::Momentum ? traits.momentum : traits.beta2;
    return use ? std::optional(use->fallback) : std::nullopt;
}

const Registry& optimizerKinds() {
    static const Registry kinds = [] {
        Registry all;
        forEachOptimizer([&]<class Rule>() { all.push_back(&Rule::kind()); });
        return all;
    }();
    return kinds;
}

bool usesRate(const Spec& optimizer) {
    const OptimizerKind::Traits& traits = optimizerKind(optimizer).traits;
    return traits.networkRate > 0 &&
           (traits.ownScheduleFlag.empty() || !optimizer.flag(traits.ownScheduleFlag));
}

std::string whyNoRateToFind(const Spec& optimizer) {
    const OptimizerKind& kind = optimizerKind(optimizer);
    if (kind.traits.findsOwnRate) {
        return cat(kind.label,
                   " estimates its rate as it trains, so there is no rate to find. Its peak is usually 1, "
                   "and Tune tries others");
    }
    const std::string& flag = kind.traits.ownScheduleFlag;
    return usesRate(optimizer) ? ""
                               : cat(kind.label, flag.empty() ? "" : " with " + flag,
                                     " chooses its own step, so there is no rate to find");
}

std::string decayRule(const Spec& optimizer) {
    if (decaysItself(optimizer)) {
        return optimizerKind(optimizer).traits.ownDecay;
    }
    return optimizer.flag("decoupled") ? "w ← w − lr·decay·w" : "g ← g + decay·w";
}

std::vector<Field> optimizerFields(std::vector<Field> own, bool decoupledByDefault) {
    own.insert(
        own.end(),
        {flagField("decoupled", "Decoupled",
                   "Shrinks the weights directly, as AdamW does, in place of adding decay to the gradient.",
                   decoupledByDefault),
         wholeField("interval", "Update every", "Updates the weights once in this many steps.", 1.0,
                    Bounds::between(1, limits::scheduleSteps)),
         flagField("average", "Average",
                   "Updates from the mean gradient since the last update, not from this step's alone."),
         {.name = "at",
          .label = "From",
          .help = "Where this optimizer takes over, with fresh state: a step, 50% or 2ep.",
          .type = FieldType::Duration}});
    return own;
}

bool isSharedOptimizerField(const Field& field) {
    return field.name == "decoupled" || field.name == "interval" || field.name == "average" ||
           field.name == "at";
}

Field flagField(const char* name, const char* label, const char* help, bool fallback) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Flag,
            .fallback = fallback,
            .advanced = true};
}

Field numberField(const char* name, const char* label, const char* help, double fallback, Bounds bounds) {
    return {
        .name = name, .label = label, .help = help, .fallback = fallback, .bounds = bounds, .advanced = true};
}

Field advancedWholeField(const char* name, const char* label, const char* help, double fallback,
                         Bounds bounds) {
    Field field = numberField(name, label, help, fallback, bounds);
    field.type = FieldType::Whole;
    return field;
}

Field optionalField(const char* name, const char* label, const char* help, const char* placeholder,
                    Bounds bounds) {
    return {.name = name,
            .label = label,
            .help = help,
            .bounds = bounds,
            .placeholder = placeholder,
            .advanced = true};
}

Field epsilonField(double fallback) {
    return numberField("eps", "Epsilon", "ε keeps the denominator from being zero.", fallback);
}

Field cautiousField() {
    return flagField("cautious", "Cautious",
                     "Leaves out the steps that go against this batch's gradient, and lengthens the rest.");
}

} // namespace lrlab
