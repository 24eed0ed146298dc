#include "core/optimizers/needs.h"

#include "core/optimizers/cadence.h"
#include "core/optimizers/registry.h"

#include <algorithm>

namespace lrlab {

bool takesAsMatrix(const Spec& optimizer, const Shape& shape) {
    bool takes = false;
    forRuleOf(optimizer, [&]<class Rule>() { takes = MatrixRule<Rule> && shape.size() >= 2; });
    return takes;
}

Slots slotsFor(const Spec& optimizer, const Shape& shape) {
    Slots slots;
    forRuleOf(optimizer, [&]<class Rule>() {
        const Rule rule(optimizer);
        if constexpr (WeightRule<Rule>) {
            slots = rule.weightSlots();
        }
        if constexpr (MatrixRule<Rule>) {
            slots = shape.size() >= 2 ? rule.matrixSlots(shape) : slots;
        }
    });
    return slots;
}

double stateValues(const Spec& optimizer, const Shape& shape) {
    double values = Cadence(optimizer, false).averages() ? valueCount(shape) : 0;
    for (const Slot& slot : slotsFor(optimizer, shape)) {
        values += valueCount(slot.shape.empty() ? shape : slot.shape);
    }
    return values;
}

bool hasOwnResult(const Spec& optimizer) {
    return std::ranges::any_of(slotsFor(optimizer, {1}), &Slot::isResult);
}

} // namespace lrlab
