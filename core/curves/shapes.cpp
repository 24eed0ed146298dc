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

std::string pythonShape(SegmentShape shape) {
    constexpr std::array bodies{
        "first + (last - first) * share",
        "last + (first - last) * (1 + math.cos(math.pi * share)) / 2 if share else first",
        "first * math.pow(last / first, share)", "first + (last - first) * math.sqrt(share)", "first"};
    const auto index = static_cast<std::size_t>(shape);
    return cat("def ", shapeNames()[index],
               "_between(first: float, last: float, share: float) -> float:\n    return ", bodies[index],
               "\n");
}

} // namespace lrlab
