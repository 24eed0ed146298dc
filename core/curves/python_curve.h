#pragma once

#include "core/curves/curve_kind.h"

// Curves as Python. The code may use `DESIGN_STEPS` and `stretch(steps, total)`, which exports define.
namespace lrlab {

/// The curve at any `total`. Data that it needs is defined under the name `table`.
PythonCurve pythonCurve(const Spec& curve, const CurveContext& context, const std::string& table);

/// `code` made a staircase, as `curve`'s `every` makes it one.
PythonCurve withStairsOf(const Spec& curve, const Timeline& timeline, PythonCurve code);

/// The duration in a run of `total` steps.
std::string pythonSteps(const Duration& duration, const Timeline& timeline);
/// The same for a field, and never less than the field allows.
std::string pythonSteps(const Spec& curve, const char* field, const Timeline& timeline);

} // namespace lrlab
