#pragma once

#include "core/project/plan.h"

// Loss curves to forecast, from a mechanism that the law was not made from.
namespace lrlab::test {

/// The exact mean loss of noisy gradient descent on a bowl whose curvatures span five decades, after each
/// step of the design. A rate of 0.001 suits it at any length from 2,000 steps.
Numbers bowlLosses(const Plan& design);

/// As a CSV file with a row for each `every` steps, until `end`.
std::string bowlLog(const Plan& design, Step every, Step end = never, const char* loss = "val_loss");

} // namespace lrlab::test
