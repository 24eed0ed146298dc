#pragma once

#include "core/engine/dataset.h"
#include "core/engine/model_state.h"

namespace lrlab {

struct Scores {
    double loss = 0;
    double accuracy = 0;
};

/// A step's batch may be evaluated again, and only the first time counts in running statistics.
enum class Pass : std::uint8_t { First, Repeat, Validation };

/// What a run minimises.
class Objective {
public:
    virtual ~Objective() = default;

    /// The loss of one of a step's batches, with its autograd graph.
    virtual at::Tensor loss(Step step, std::int64_t part, Pass pass) = 0;
    /// In evaluation mode; empty when there is nothing to validate on.
    virtual std::optional<Scores> validate() { return std::nullopt; }
    /// One-value parameters to report at every step.
    virtual Strings tracked() const { return {}; }
};

/// `data` is null for a model that takes none. `state` must outlive the objective.
std::unique_ptr<Objective> makeObjective(const Task& task, const TaskInfo& info, const Dataset* data,
                                         const ModelState& state);

} // namespace lrlab
