#pragma once

#include "core/base/text.h"

namespace lrlab {

/// The ways from one value to another, in the order of `shapeNames`.
enum class SegmentShape : std::uint8_t { Linear, Cosine, Log, Sqrt, Hold };

const Strings& shapeNames();
SegmentShape shapeNamed(const std::string& name);

/// The value `share` of the way from `from` to `to`.
double shaped(SegmentShape shape, double from, double to, double share);

} // namespace lrlab
