#pragma once

#include "core/curves/channel.h"
#include "core/curves/curve.h"
#include "core/schema/spec.h"

namespace lrlab {

/// What a curve depends on besides its own fields.
struct CurveContext {
    Timeline timeline;
    Channel channel = Channel::Lr;
    /// The rate curve of the same group, for kinds that follow it.
    const Spec* rate = nullptr;
};

/// A place on a plot; steps between whole ones are allowed.
struct CurvePoint {
    double step = 0;
    double value = 0;
};

/// A point of a curve that can be dragged.
struct Handle {
    std::string name;
    Step step = 0;
    double value = 0;
    bool movesInTime = false;
};

/// A curve in exported Python: an expression in `step` and `total`, and the definitions that it calls.
struct PythonCurve {
    std::string expression;
    Strings definitions;
};

/// How `every` turns a kind into a staircase.
enum class Stairs : std::uint8_t {
    /// The curve is laid out with one step a stair. Its functions then see only stairs.
    LaidOut,
    /// The curve is sampled at each stair's first step.
    Sampled
};

/// How a momentum curve follows a rate of some kind.
struct Mirroring {
    Curve (*build)(const Spec& rate, Step steps, double low, double high) = nullptr;
    PythonCurve (*python)(const Spec& rate, double low, double high) = nullptr;
};

/// Everything that lrlab knows of one kind of curve.
struct CurveKind : Kind {
    struct Behaviour {
        Stairs stairs = Stairs::LaidOut;
        bool followsRate = false;
        /// It holds a value for each step of the design, so at another length it is resampled.
        bool isTable = false;
        Curve (*build)(const Spec&, const CurveContext&) = nullptr;
        /// A spec of this kind to replace `old` when the user switches kind.
        Spec (*replacing)(const Curve& old, const CurveContext&) = nullptr;
        PythonCurve (*python)(const Spec&, const CurveContext&) = nullptr;
        std::vector<Handle> (*handles)(const Spec&, const CurveContext&) = nullptr;
        Spec (*drag)(const Spec&, const CurveContext&, const std::string& handle, CurvePoint to) = nullptr;
        /// For kinds that are drawn freehand.
        Spec (*stroke)(const Spec&, const CurveContext&, CurvePoint from, CurvePoint to) = nullptr;
        /// Something about this curve that the user may not expect; empty for nothing.
        std::string (*notice)(const Spec&, const CurveContext&) = nullptr;
        /// True when the curve is best seen on a logarithmic axis.
        bool (*spansDecades)(const Spec&) = nullptr;
        Mirroring mirroring;
    } does;
};

/// The `every` field, which all kinds have.
Field everyField();

const Registry& curveKinds();

inline const CurveKind::Behaviour& behaviour(const Spec& curve) {
    return static_cast<const CurveKind&>(curve.kind()).does;
}

} // namespace lrlab
