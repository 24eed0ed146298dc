#pragma once

#include "core/engine/optimizers/fixed_batch.h"

namespace lrlab {

/// An optimizer that takes all the trained parameters as one vector, and evaluates a batch many times.
class SecondOrderOptimizer {
public:
    struct Memory {
        /// A few numbers, always as many.
        Numbers counts;
        /// Vectors over the parameters, in lists by name.
        std::map<std::string, std::vector<at::Tensor>> vectors;
    };

    virtual ~SecondOrderOptimizer() = default;

    /// `start` is the batch's evaluation where it stands.
    virtual void step(FixedBatch& batch, Evaluation start, double rate) = 0;
    virtual Memory memory() const = 0;
    /// `memory` has the counts and the names that `memory()` gives.
    virtual void recall(Memory memory) = 0;
};

std::unique_ptr<SecondOrderOptimizer> makeLbfgs(const Spec& options);
std::unique_ptr<SecondOrderOptimizer> makeTrustNcg(const Spec& options);

} // namespace lrlab
