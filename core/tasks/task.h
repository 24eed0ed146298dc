#pragma once

#include "core/tasks/model_kind.h"

namespace lrlab {

/// That of PyTorch's `clip_grad_norm_`.
inline constexpr double clippingEpsilon = 1e-6;

/// What an engine trains: a project without its schedule. Paths are absolute.
struct Task {
    std::optional<Spec> data;
    Spec model;
    std::int64_t seed = 0;
    std::int64_t accumulate = 1;
    std::optional<double> clipNorm;

    bool operator==(const Task&) const = default;
};

struct TaskInfo {
    /// All zero when the model takes no data.
    DataInfo data;
    ModelLayout model;
};

/// Throws an InputError when the model and the data do not suit each other.
TaskInfo describeTask(const Task& task);

/// False for a surface with no noise.
bool dependsOnSeed(const Task& task);

/// The rows in a batch: a batch larger than the data is the whole of it.
std::int64_t batchRows(const Spec& data, const DataInfo& info);
Step stepsPerEpoch(const Spec& data, const DataInfo& info, std::int64_t accumulate);

} // namespace lrlab
