#pragma once

#include "core/curves/profile.h"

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
/// Its kind says what a move does, so the plot knows no kind, and the mouse and the keys share one path.
struct Handle {
    std::string name;
    /// Up to the run's length, which is where the last step ends.
    Step step = 0;
    double value = 0;
    bool movesInTime = false;
    bool movesInValue = true;
    /// From `step` to the place that should be a round number. A phase of 100 steps ends on step 99.
    Step lead = 0;
    /// Its index, when it stands for one of a list of points or milestones.
    std::optional<std::size_t> item;
};

/// Where a handle is to go. What is empty stays as it is.
struct Move {
    std::optional<Step> step;
    std::optional<double> value;
    /// In which a duration that changes is written.
    Duration::Unit unit = Duration::Unit::Steps;
};

/// The curve whose place another kind takes.
struct Replaced : Profile {
    const Spec& spec;
    const Curve& curve;
};

/// How `every` turns a kind into a staircase.
enum class Stairs : std::uint8_t {
    /// The curve is laid out with one step a stair. Its functions then see only stairs.
    LaidOut,
    /// The curve is sampled at each stair's first step.
    Sampled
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
        Spec (*replacing)(const Replaced& old, const CurveContext&) = nullptr;
        std::vector<Handle> (*handles)(const Spec&, const CurveContext&) = nullptr;
        Spec (*drag)(const Spec&, const CurveContext&, const Handle&, const Move&) = nullptr;
        /// For kinds with a list of points or milestones. `at` has both a step and a value.
        Spec (*insert)(const Spec&, const CurveContext&, const Move& at) = nullptr;
        Spec (*remove)(const Spec&, std::size_t item) = nullptr;
        /// Finishes `scaled`, which is `old` with its durations and stairs suited to the timeline `to`.
        Spec (*resized)(const Spec& old, const CurveContext& from, Spec scaled, const Timeline& to) = nullptr;
        /// For kinds that are drawn freehand.
        Spec (*stroke)(const Spec&, const CurveContext&, CurvePoint from, CurvePoint to) = nullptr;
        /// Something about this curve that the user may not expect; empty for nothing.
        std::string (*notice)(const Spec&, const CurveContext&) = nullptr;
        /// True when the curve is best seen on a logarithmic axis.
        bool (*spansDecades)(const Spec&) = nullptr;
        /// The momentum that follows a rate of this kind.
        Curve (*mirrored)(const Spec& rate, const CurveContext&, double low, double high) = nullptr;
    } does;
};

const Registry& curveKinds();

inline const CurveKind::Behaviour& behaviour(const Spec& curve) {
    return static_cast<const CurveKind&>(curve.kind()).does;
}

} // namespace lrlab
