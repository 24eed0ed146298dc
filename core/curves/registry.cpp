#include "core/curves/curve_kind.h"

namespace lrlab {

const CurveKind& constantKind();
const CurveKind& cosineKind();
const CurveKind& cyclicKind();
const CurveKind& exponentialKind();
const CurveKind& formulaKind();
const CurveKind& inverseSqrtKind();
const CurveKind& linearKind();
const CurveKind& listKind();
const CurveKind& mirrorKind();
const CurveKind& oneCycleKind();
const CurveKind& pointsKind();
const CurveKind& polynomialKind();
const CurveKind& rampedKind();
const CurveKind& rangeKind();
const CurveKind& restartsKind();
const CurveKind& stepKind();
const CurveKind& torchOneCycleKind();
const CurveKind& wsdKind();

const Registry& curveKinds() {
    static const Registry kinds{&oneCycleKind(), &torchOneCycleKind(), &cosineKind(),      &linearKind(),
                                &wsdKind(),      &polynomialKind(),    &inverseSqrtKind(), &rampedKind(),
                                &stepKind(),     &exponentialKind(),   &restartsKind(),    &cyclicKind(),
                                &rangeKind(),    &constantKind(),      &pointsKind(),      &listKind(),
                                &formulaKind(),  &mirrorKind()};
    return kinds;
}

} // namespace lrlab
