#include "core/import/import_format.h"

#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/schema/spec_json.h"

namespace lrlab::importing {

Spec curveOf(const Json& json) { return readSpec(json, curveKinds(), ""); }

Spec formulaCurve(const std::string& expression, double scale) {
    const Spec curve = curveOf({{"kind", "formula"}, {"expr", expression}});
    return scale == 1 ? curve : curve.with("scale", scale);
}

Spec optimizerOf(std::string_view kind) { return Spec(findKind(optimizerKinds(), kind)); }

} // namespace lrlab::importing
