#pragma once

#include "core/base/json_fwd.h"
#include "core/schema/spec.h"

// A curve as a project file spells it: a number, or a kind with its fields and any past.
namespace lrlab {

Spec readCurve(const Json& json, const std::string& path);
Json writeCurve(const Spec& curve);

/// For curves that lrlab spells itself.
Spec curveOf(const Json& json);
Spec formulaCurve(const std::string& expression, double scale = 1);

} // namespace lrlab
