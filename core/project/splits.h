#pragma once

#include "core/project/plan.h"

// The ready-made ways to group a model. Each returns the changed project, or throws an InputError when there
// is nothing to split.
namespace lrlab {

/// Keeps how each parameter is trained, so a layer may stay in parts.
Project splitByLayer(const Plan& plan);
/// The last layer as `head` and the others as `body`, each with the settings that all its parameters share.
Project splitBodyAndHead(const Plan& plan);
/// Parts the biases and norms from each group, with a decay of 0.
Project splitOffNoDecay(const Plan& plan);
inline bool isMatrix(const TensorInfo& parameter) { return parameter.shape.size() == 2; }

/// Parts the two-dimensional weights from each group, or from `only` those.
Project splitOffMatrices(const Plan& plan, const GroupIndices& only = {});

} // namespace lrlab
