#pragma once

#include "core/formula/expression.h"

namespace lrlab {

/// Python that gives the same doubles. It uses `math` and the package's `standalone/arithmetic.py`.
/// `variables` is the Python for each of the formula's own.
std::string pythonExpression(const Expression& expression, const Strings& variables);

} // namespace lrlab
