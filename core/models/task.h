#pragma once

#include "core/models/model_kind.h"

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
    /// The decay of an average of the weights, which is validated beside them.
    std::optional<double> ema;
    /// Of the user's data or script. An engine refuses a run on data that has changed since.
    std::string edition;

    bool operator==(const Task&) const = default;
};

/// What an engine has found in the user's own data or model. The default one says that nothing is known yet.
struct Description {
    DataInfo data;
    /// The rest is of a script alone.
    std::vector<TensorInfo> parameters;
    std::vector<TensorInfo> fixed;
    /// In an epoch; 0 for a loader with no length.
    std::int64_t batches = 0;
    /// With its loading and an update, as measured; 0 when that is not known.
    double secondsPerBatch = 0;

    bool isKnown() const { return data.trainingRows > 0 || !parameters.empty(); }
    bool operator==(const Description&) const = default;
};

/// Whether the sizes of such a task are known only from reading the user's files or running their script.
bool needsDescription(const std::optional<Spec>& data, const std::optional<Spec>& model);

struct TaskInfo {
    /// All zero when the model takes no data.
    DataInfo data;
    ModelLayout model;
};

/// Throws an InputError when the model and the data do not suit each other. With a description, no file is
/// read.
TaskInfo describeTask(const Task& task, const std::optional<Description>& described = {});

/// False for a surface, and for no model at all.
bool learnsFromData(const std::optional<Spec>& model);

/// False for a surface with no noise.
bool dependsOnSeed(const Task& task);

/// The rows in a batch: a batch larger than the data is the whole of it.
std::int64_t batchRows(const Spec& data, const DataInfo& info);
Step stepsPerEpoch(const Spec& data, const DataInfo& info, std::int64_t accumulate);

} // namespace lrlab
