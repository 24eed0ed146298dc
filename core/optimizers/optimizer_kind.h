#pragma once

#include "core/curves/channel.h"
#include "core/schema/spec.h"

namespace lrlab {

/// What the project file, the forms and the exports know of an optimizer.
struct OptimizerKind : Kind {
    /// Empty for a channel that the optimizer lacks. That of `lr` is unused, since a project must give one.
    PerChannel<std::optional<double>> defaults;
    /// Its `torch.optim` class when decay joins the gradient.
    std::string torchClass;
    /// Its class for decoupled decay; empty when `torch.optim` has none.
    std::string torchDecoupledClass;
};

const Registry& optimizerKinds();

inline const OptimizerKind& optimizerKind(const Spec& optimizer) {
    return static_cast<const OptimizerKind&>(optimizer.kind());
}

/// `own`, followed by the fields that every optimizer has.
std::vector<Field> optimizerFields(std::vector<Field> own, bool decoupledByDefault);
bool isSharedOptimizerField(const Field& field);

Field flagField(const char* name, const char* label, const char* help);
Field epsilonField();

} // namespace lrlab
