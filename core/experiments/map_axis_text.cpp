#include "core/experiments/map_axis_text.h"

#include "core/base/input_error.h"
#include "core/schema/field_text.h"

namespace lrlab {
namespace {

/// From `FIRST:LAST:COUNT`, with a spacing as a fourth part if it likes.
void fillRange(MapAxis& axis, const Strings& parts, const Plan& plan) {
    if (parts.size() == 4) {
        const auto* const named = std::ranges::find(spacingNames, parts[3]);
        if (named == spacingNames.end()) {
            throw InputError("",
                             unknownName("spacing", parts[3], {spacingNames.begin(), spacingNames.end()}));
        }
        axis.spacing = static_cast<Spacing>(named - spacingNames.begin());
    }
    const double first = typedValue(axis.variable, plan, parts[0]);
    const double last = typedValue(axis.variable, plan, parts[1]);
    const double count = under("the count", [&] { return typedNumber(parts[2], {}); });
    checkValue({.type = FieldType::Whole, .bounds = Bounds::between(1, LossMap::mostCells)}, count,
               "the count");
    for (const double end : {first, last}) {
        if (const Bounds bounds = spacingBounds(axis.spacing); !bounds.holds(end)) {
            throw InputError("", cat("expected ends", bounds.words(), " on a ",
                                     spacingNames.at(static_cast<std::size_t>(axis.spacing)), " axis, got ",
                                     end, "; add :linear, or list the values with commas"));
        }
    }
    axis.values = spacedValues(axis.spacing, first, last, static_cast<Step>(count));
}

} // namespace

MapAxis parseMapAxis(const std::string& text, const Plan& plan) {
    const std::size_t sign = text.rfind('=');
    const std::string values = sign == std::string::npos ? "" : text.substr(sign + 1);
    const Strings parts = split(values, ":");
    const auto colons = static_cast<std::size_t>(std::ranges::count(values, ':'));
    if (parts.size() != colons + 1 || parts.size() == 2 || parts.size() > 4) {
        throw InputError("", "expected NAME=FIRST:LAST:COUNT or NAME=VALUE,VALUE,…");
    }
    MapAxis axis{findVariable(plan, trim(text.substr(0, sign)))};
    axis.spacing = axis.variable.byRatio ? Spacing::Log : Spacing::Linear;
    if (parts.size() == 1) {
        axis.values = typedValues(axis.variable, plan, values);
    } else {
        fillRange(axis, parts, plan);
    }
    return axis;
}

} // namespace lrlab
