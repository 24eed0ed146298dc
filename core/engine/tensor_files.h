#pragma once

#include "core/engine/model_state.h"
#include "core/store/safetensors.h"

// Tensors to and from safetensors files. What does not fit is an InputError.
namespace lrlab {

std::string tensorFile(const NamedTensors& tensors, const Metadata& metadata = {});

/// On the host, in the type that it was stored in.
at::Tensor storedValues(const std::string& name, const StoredTensor& stored);

/// `name` is for messages.
void copyStored(const std::string& name, const StoredTensor& stored, const at::Tensor& target);

/// Replaces the model's tensors, but for those of `freshLayer`, with the stored ones of the same names.
void loadModel(const ModelState& state, const std::vector<GroupSetup>& groups, const StoredTensors& stored,
               const std::string& freshLayer = {});

/// Loads the file or run folder that the task's `model.weights` names.
void loadStartingWeights(const ModelState& state, const RunSetup& setup, const ModelLayout& layout);

} // namespace lrlab
