#pragma once

#include "core/base/json_fwd.h"
#include "core/schema/spec.h"

// Specs to and from JSON. Reading checks keys and types; `checkSpec` checks ranges.
namespace lrlab {

Value readValue(const Json& json, const Field& field, const std::string& path);
Json writeValue(const Field& field, const Value& value);

/// Reads `kind`'s fields from an object and leaves its other keys alone.
Spec readFields(const Json& object, const Kind& kind, const std::string& path);
void writeFields(const Spec& spec, Json& object);

/// Reads an object whose `selector` key names an entry of the registry.
Spec readSpec(const Json& json, const Registry& registry, const std::string& path,
              const char* selector = "kind");
Json writeSpec(const Spec& spec, const char* selector = "kind");

} // namespace lrlab
