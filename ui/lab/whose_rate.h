#pragma once

#include "core/project/plan.h"

#include <QString>

namespace lrlab::ui {

/// Which groups get the value of a variable that is a rate, such as ` for head`. Empty for another variable,
/// and for a design with one group.
QString whoseRate(const Plan& design, const std::string& variable);

} // namespace lrlab::ui
