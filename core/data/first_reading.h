#pragma once

#include "core/schema/spec.h"

namespace lrlab {

/// The data with the defaults of format 1 spelled out in those fields that it does not give, so that a run or
/// a checkpoint of that time gets the rows that it had.
Spec withFirstReading(Spec data);

/// The same data without those fields, which is how format 1 wrote it.
Spec withoutFirstReading(Spec data);

} // namespace lrlab
