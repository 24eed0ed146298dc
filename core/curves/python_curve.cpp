#include "core/curves/python_curve.h"

#include "core/curves/curves.h"

namespace lrlab {
namespace {

constexpr const char* pythonStairs = R"(def stairs(step: int, total: int, every: int, curve: Curve) -> float:
    """`curve` laid out over stairs, each `every` steps of the design long."""
    length = max(1, stretch(every, total))
    return curve(step // length, -(-total // length))
)";

constexpr const char* pythonHeld = R"(def held(step: int, total: int, every: int, curve: Curve) -> float:
    """`curve` sampled once in `every` steps of the design."""
    return curve(step - step % max(1, stretch(every, total)), total)
)";

PythonCurve wrapped(PythonCurve curve, Step every, const char* function, const char* definition) {
    if (every > 1) {
        curve.expression =
            cat(function, "(step, total, ", every, ", lambda step, total: ", curve.expression, ")");
        curve.definitions.emplace_back(definition);
    }
    return curve;
}

} // namespace

PythonCurve laidOverStairs(PythonCurve curve, Step every) {
    return wrapped(std::move(curve), every, "stairs", pythonStairs);
}

PythonCurve pythonCurve(const Spec& curve, const CurveContext& context, const std::string& table) {
    const auto& does = behaviour(curve);
    const Step every = stairLength(curve, context.timeline);
    PythonCurve code = does.python(curve, context);
    if (does.isTable) {
        const std::string designStep =
            cat("step * DESIGN_STEPS // total", every > 1 ? cat(" // ", every) : "");
        code.expression = replaceAll(replaceAll(code.expression, "step", designStep), "$TABLE", table);
        code.definitions.front() = replaceAll(code.definitions.front(), "$TABLE", table);
        return code;
    }
    return does.stairs == Stairs::LaidOut ? laidOverStairs(code, every)
                                          : wrapped(code, every, "held", pythonHeld);
}

} // namespace lrlab
