#pragma once

#include "core/curves/curve_kind.h"

// What can be done with a curve of the kind `list`.
namespace lrlab {

/// From a column or a Python list, one value a step. Throws an InputError for anything else.
Spec listFromText(std::string_view text);

/// Each value averaged with its neighbours within a hundredth of the list. The two ends stay.
Spec smoothedList(const Spec& list);

/// Stretched or squeezed so that its values just fill the run.
Spec listFillingRun(const Spec& list, const CurveContext& context);

} // namespace lrlab
