#pragma once

#include "core/data/npz_file.h"
#include "core/schema/spec.h"

namespace lrlab {

/// True for each row of `inputs` that validates: random ones, with equal rows on one side as a table's are.
std::vector<bool> splitArray(const Spec& data, NpzFile& file, const NpyArray& inputs, Strings& notices,
                             const Watch& watch);

} // namespace lrlab
