#pragma once

#include "core/schema/spec.h"

// Fields as a form shows them and as people type them.
namespace lrlab {

/// Reads a number that `bounds` allows. Anything else is an InputError that says what was expected.
double typedNumber(std::string_view text, const Bounds& bounds);
/// These also take `50,000` and `50k`.
Duration typedDuration(std::string_view text);
Step typedSteps(std::string_view text);

/// Such as `10%: 3e-4 cosine`.
std::string pointText(const Point& point);
Point typedPoint(std::string_view text);

/// Empty when the field has no value.
std::string fieldText(const Spec& spec, const Field& field);

/// The spec with the field set from `text`; empty text restores the default. Throws InputError.
Spec withFieldText(const Spec& spec, const Field& field, std::string_view text);

} // namespace lrlab
