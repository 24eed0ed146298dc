#pragma once

#include "core/base/json.h"

namespace lrlab {

/// One YAML document as JSON, with its aliases and `<<` merges resolved. Bad syntax, a repeated key, deep
/// nesting and aliases that multiply the document are InputErrors that name the line.
Json parseYaml(const std::string& text);

} // namespace lrlab
