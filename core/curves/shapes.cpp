#include "core/curves/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lrlab {

const Strings& shapeNames() {
    static const Strings names{"linear", "cosine", "log", "sqrt", "hold"};
    return names;
}

SegmentShape shapeNamed(const std::string& name) {
    return static_cast<SegmentShape>(std::ranges::find(shapeNames(), name) - shapeNames().begin());
}

double shaped(SegmentShape shape, double from, double to, double share) {
    switch (shape) {
    case SegmentShape::Linear: return from + (to - from) * share;
    case SegmentShape::Cosine:
        return share == 0 ? from : to + (from - to) * (1 + std::cos(std::numbers::pi * share)) / 2;
    case SegmentShape::Log: return from * std::pow(to / from, share);
    case SegmentShape::Sqrt: return from + (to - from) * std::sqrt(share);
    case SegmentShape::Hold: break;
    }
    return from;
}

} // namespace lrlab
