#pragma once

#include "core/export/curve_functions.h"
#include "core/export/draft.h"

namespace lrlab {

/// The parts, one after the other, with their imports gathered at the top and those that go unused left out.
std::string pythonModule(const Strings& parts);

/// A file that opens with how to use it and ends with a note of the design, from which lrlab can import it.
Export pythonExport(const Draft& draft, const std::string& usage, const Strings& parts,
                    const CurveFunctions& functions);

} // namespace lrlab
