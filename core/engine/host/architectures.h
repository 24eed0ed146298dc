#pragma once

#include "core/engine/host/layers/layer.h"
#include "core/engine/model_state.h"

namespace lrlab {

/// A built-in model as layers over the state's memory, for inputs of that shape. It is good until a
/// parameter thaws. Without `training` it drops nothing, and batch norm uses its running statistics.
LayerPtr layersOf(const Spec& model, const Shape& input, const ModelState& state, bool training);

} // namespace lrlab
