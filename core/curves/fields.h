#pragma once

#include "core/curves/curve_kind.h"

// Fields that several kinds of curve have, and how a handle sets them.
namespace lrlab {

/// The `every` field, which all kinds have.
Field everyField();
/// A value of the curve itself. With no fallback it is required.
Field levelField(const char* name, const char* label, const char* help, std::optional<double> fallback = {});
/// With no fallback it is required.
Field durationField(const char* name, const char* label, const char* help, Step least,
                    std::optional<Step> fallback = {});
/// What the peak is divided by, shown in forms as the quotient.
Field divisorField(const char* name, const char* label, const char* help, double fallback);
Field gammaField(const char* label, const char* help, std::optional<double> fallback = {});
Field choiceField(const char* name, const char* label, const char* help, Strings choices);

/// The spec with the field at the move's value, if it has one.
Spec withLevel(const Spec& spec, const char* name, const Move& move);
/// The same for a peak that other values are shares of, which 0 would flatten for good.
Spec withPositivePeak(const Spec& spec, const Move& move);
/// The spec with the divisor that takes `from` down to the move's value, if it has one.
Spec withDivisor(const Spec& spec, const char* name, double from, const Move& move);
/// The spec with the field `steps` long, in the move's unit.
Spec withSteps(const Spec& spec, const char* name, Step steps, const Move& move, const Timeline& timeline);

/// The factor that gives `ratio` after `count` times, rounded so that it reads well.
double factorFor(double ratio, double count);

/// A share that reads well, and that gives `count` of the steps when it is rounded down.
double shareFor(Step count, Step steps);

} // namespace lrlab
