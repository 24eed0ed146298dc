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

PythonCurve withStairsOf(const Spec& curve, const Timeline& timeline, PythonCurve code) {
    const bool laidOut = behaviour(curve).stairs == Stairs::LaidOut;
    return wrapped(std::move(code), stairLength(curve, timeline), laidOut ? "stairs" : "held",
                   laidOut ? pythonStairs : pythonHeld);
}

std::string pythonSteps(const Duration& duration, const Timeline& timeline) {
    if (duration.amount() == 0) {
        return "0";
    }
    if (duration.unit() != Duration::Unit::Percent) {
        return cat("stretch(", duration.steps(timeline, ""), ", total)");
    }
    // In integers, since 29% of 100 is 28 in floating point.
    const std::string decimal = exactDecimal(duration.amount());
    const std::size_t point = decimal.find('.');
    const std::string digits = replaceAll(decimal, ".", "");
    return cat("total * ", digits.substr(digits.find_first_not_of('0')), " // 100",
               std::string(point == std::string::npos ? 0 : digits.size() - point, '0'));
}

std::string pythonSteps(const Spec& curve, const char* field, const Timeline& timeline) {
    const Duration& duration = curve.duration(field);
    if (curve.kind().findField(field)->bounds.low < 1) {
        return pythonSteps(duration, timeline);
    }
    // Rounded up, as resizedCurve() does it, or the run would end on the first steps of one more repeat.
    return duration.unit() == Duration::Unit::Percent
               ? cat("max(1, ", pythonSteps(duration, timeline), ")")
               : cat("math.ceil(", duration.steps(timeline, ""), " * total / DESIGN_STEPS)");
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
    return withStairsOf(curve, context.timeline, code);
}

} // namespace lrlab
