#include "core/curves/curve_kind.h"

namespace lrlab {

const CurveKind& constantKind();
const CurveKind& oneCycleKind();
const CurveKind& mirrorKind();
const CurveKind& listKind();
const CurveKind& rangeKind();
const CurveKind& formulaKind();

const Registry& curveKinds() {
    static const Registry kinds{&oneCycleKind(), &mirrorKind(), &constantKind(),
                                &listKind(),     &rangeKind(),  &formulaKind()};
    return kinds;
}

Field everyField() {
    return {.name = "every",
            .label = "Change every",
            .help = "Holds each value this long, as when a scheduler is stepped once an epoch.",
            .type = FieldType::Duration,
            .fallback = Duration::ofSteps(1),
            .advanced = true};
}

} // namespace lrlab
