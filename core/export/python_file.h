#pragma once

#include "core/export/curve_functions.h"
#include "core/export/draft.h"
#include "core/export/template.h"

namespace lrlab {

/// The parts, one after the other, with the package's code that they need under those conditions. Their
/// imports are gathered at the top, and those that go unused left out.
std::string pythonModule(const Strings& parts, const Conditions& conditions);

struct PythonFile {
    /// Of what it runs in, such as `PyTorch 2.7`.
    std::string oldest;
    std::string usage;
    Strings parts;
    Conditions conditions;
};

/// A file that opens with how to use it and ends with a note of the design, from which lrlab can import it.
Export pythonExport(const Draft& draft, const PythonFile& file, const CurveFunctions& functions);

} // namespace lrlab
