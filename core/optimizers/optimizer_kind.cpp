#include "core/optimizers/optimizer_kind.h"

#include "core/optimizers/registry.h"

namespace lrlab {

const Registry& optimizerKinds() {
    static const Registry kinds = [] {
        Registry all;
        forEachRule([&]<class Rule>() { all.push_back(&Rule::kind()); });
        return all;
    }();
    return kinds;
}

std::vector<Field> optimizerFields(std::vector<Field> own, bool decoupledByDefault) {
    own.push_back(
        flagField("decoupled", "Decoupled",
                  "Shrinks the weights directly, as AdamW does, in place of adding decay to the gradient."));
    own.back().fallback = decoupledByDefault;
    own.push_back({.name = "interval",
                   .label = "Update every",
                   .help = "Updates the weights once in this many steps, from that step's gradient.",
                   .type = FieldType::Whole,
                   .fallback = 1.0,
                   .bounds = Bounds::between(1, limits::scheduleSteps),
                   .advanced = true});
    return own;
}

bool isSharedOptimizerField(const Field& field) {
    return field.name == "decoupled" || field.name == "interval";
}

Field flagField(const char* name, const char* label, const char* help) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Flag,
            .fallback = false,
            .advanced = true};
}

Field epsilonField() {
    return {.name = "eps",
            .label = "Epsilon",
            .help = "Added to the denominator so that it is never zero.",
            .fallback = 1e-8,
            .bounds = Bounds::atLeast(0),
            .advanced = true};
}

} // namespace lrlab
