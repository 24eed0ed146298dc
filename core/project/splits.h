#pragma once

#include "core/project/plan.h"

// The ready-made ways to group a model. Each returns the changed project, or throws an InputError when there
// is nothing to split.
namespace lrlab {

/// Both keep each parameter's settings, so a block or a layer may stay in parts. Blocks get their depths.
Project splitByBlock(const Plan& plan);
Project splitByLayer(const Plan& plan);
/// The last block as `head` and the others as `body`, each with the settings that all its parameters share.
Project splitBodyAndHead(const Plan& plan);

inline bool isMatrix(const TensorInfo& parameter) { return parameter.shape.size() >= 2; }

/// Parts the matrices and kernels from each group, or from `only` those.
Project splitOffMatrices(const Plan& plan, const GroupIndices& only = {});

} // namespace lrlab
