#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// Warnings of the classic mistakes in a group's rate: a jump after the warm-up, and an end that stays high.
Strings rateAdvice(const Plan& plan, std::size_t group);

} // namespace lrlab
