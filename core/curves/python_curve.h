#pragma once

#include "core/curves/curve_kind.h"

// Curves as Python. The code may use `DESIGN_STEPS` and `stretch(steps, total)`, which exports define.
namespace lrlab {

/// The curve at any `total`. Data that it needs is defined under the name `table`.
PythonCurve pythonCurve(const Spec& curve, const CurveContext& context, const std::string& table);

/// `curve` laid out with one of its steps for `every` steps of the design.
PythonCurve laidOverStairs(PythonCurve curve, Step every);

} // namespace lrlab
