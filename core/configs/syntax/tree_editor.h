#pragma once

#include "core/configs/syntax/places.h"

namespace lrlab {

/// The JSON, YAML or TOML text that has `values`, with those changes and all else as it was. A new key goes
/// beside the last of its mapping that `isKin`.
std::string withTreeChanges(std::string text, Syntax syntax, Json values, const Changes& changes,
                            bool (*isKin)(const std::string& key));

} // namespace lrlab
