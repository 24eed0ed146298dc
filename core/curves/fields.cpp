#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

Field amountField(const char* name, const char* label, const char* help, std::optional<double> fallback) {
    Field field{
        .name = name, .label = label, .help = help, .required = !fallback, .bounds = Bounds::atLeast(0)};
    if (fallback) {
        field.fallback = *fallback;
    }
    return field;
}

} // namespace

Field everyField() {
    Field field =
        durationField("every", "Change every",
                      "Holds each value this long, as when a scheduler is stepped once an epoch.", 1, 1);
    field.advanced = true;
    return field;
}

Field levelField(const char* name, const char* label, const char* help, std::optional<double> fallback) {
    Field field = amountField(name, label, help, fallback);
    field.isLevel = true;
    return field;
}

Field durationField(const char* name, const char* label, const char* help, Step least,
                    std::optional<Step> fallback) {
    Field field{.name = name,
                .label = label,
                .help = help,
                .type = FieldType::Duration,
                .required = !fallback,
                .bounds = Bounds::atLeast(static_cast<double>(least))};
    if (fallback) {
        field.fallback = Duration::ofSteps(*fallback);
    }
    return field;
}

Field divisorField(const char* name, const char* label, const char* help, double fallback) {
    Field field = amountField(name, label, help, fallback);
    field.bounds = Bounds::above(0);
    field.shownAs = ShownAs::PeakDividedByIt;
    return field;
}

Field gammaField(const char* label, const char* help, std::optional<double> fallback) {
    return amountField("gamma", label, help, fallback);
}

Field choiceField(const char* name, const char* label, const char* help, Strings choices) {
    Field field{
        .name = name, .label = label, .help = help, .type = FieldType::Choice, .fallback = choices.front()};
    field.choices = std::move(choices);
    return field;
}

Spec withLevel(const Spec& spec, const char* name, const Move& move) {
    return move.value ? spec.with(name, *move.value) : spec;
}

Spec withPositivePeak(const Spec& spec, const Move& move) {
    return move.value == 0.0 ? spec.with("peak", roundToDigits(spec.number("peak") / 100, 3))
                             : withLevel(spec, "peak", move);
}

Spec withDivisor(const Spec& spec, const char* name, double from, const Move& move) {
    if (!move.value) {
        return spec;
    }
    return spec.with(name,
                     *move.value > 0 ? std::clamp(roundToDigits(from / *move.value, 6), 1.0, 1e9) : 1e4);
}

Spec withSteps(const Spec& spec, const char* name, Step steps, const Move& move, const Timeline& timeline) {
    const auto least = static_cast<Step>(spec.kind().findField(name)->bounds.low);
    return spec.with(name, Duration::spanning(std::max(least, steps), move.unit, timeline));
}

double factorFor(double ratio, double count) {
    const double factor = std::pow(ratio, 1 / count);
    return factor < 0.5 ? roundToDigits(factor, 4) : roundToDigits(1 - roundToDigits(1 - factor, 4), 12);
}

double shareFor(Step count, Step steps) {
    const auto total = static_cast<double>(steps);
    const double round =
        roundToDigits(Duration::spanning(count, Duration::Unit::Percent, {steps, {}}).amount() / 100, 12);
    // In floating point 0.29 of 100 is under 29.
    return static_cast<Step>(round * total) == count || count == steps
               ? round
               : roundToDigits((static_cast<double>(count) + 0.1) / total, 12);
}

} // namespace lrlab
