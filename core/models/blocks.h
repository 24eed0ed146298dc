#pragma once

#include "core/models/model_kind.h"

namespace lrlab {

/// One level of a model's depth: its stem, one of its repeated blocks, or its head.
struct ModelBlock {
    /// Such as `embeddings`, `layer.3` or `head`.
    std::string name;
    /// Patterns for its parameters, with whole modules where they can be.
    Strings match;
    Strings parameters;
};

/// From the input to the output, found from the parameters' names and order. The levels are those of timm's
/// layer decay: a final norm goes with the last block, and a downsampling with the block after it. In a model
/// with no repeated blocks, each layer and its norm is one.
std::vector<ModelBlock> blocksOf(const std::vector<TensorInfo>& parameters);

} // namespace lrlab
