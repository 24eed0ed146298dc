#pragma once

#include "core/data/data_source.h"

namespace lrlab {

/// A tensor in a safetensors file. `bytes` points into memory that the caller keeps.
struct StoredTensor {
    std::string type;
    Shape shape;
    std::string_view bytes;
};

using StoredTensors = std::map<std::string, StoredTensor>;

using Metadata = std::map<std::string, std::string>;

struct SafetensorsFile {
    StoredTensors tensors;
    Metadata metadata;
};

/// Throws an InputError when the file is not whole.
SafetensorsFile parseSafetensors(std::string_view file);
std::string safetensorsFile(const StoredTensors& tensors, const Metadata& metadata);

} // namespace lrlab
