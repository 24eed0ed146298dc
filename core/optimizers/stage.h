#pragma once

#include "core/optimizers/optimizer_kind.h"

#include <algorithm>

namespace lrlab {

/// An optimizer and the step at which it takes over.
struct Stage {
    Step from = 0;
    /// Without its `at`.
    Spec optimizer;

    bool operator==(const Stage&) const = default;
    const OptimizerKind& kind() const { return optimizerKind(optimizer); }
    bool heedsRate() const {
        return usesRate(optimizer) || (optimizer.flag("decoupled") && !decaysItself(optimizer));
    }
    bool takesWholeModel() const { return kind().traits.reach == Reach::WholeModel; }
};

/// In order; the first is from step 0.
using Stages = std::vector<Stage>;

inline const Stage& stageAt(const Stages& stages, Step step) {
    return *(std::ranges::upper_bound(stages, step, {}, &Stage::from) - 1);
}

} // namespace lrlab
