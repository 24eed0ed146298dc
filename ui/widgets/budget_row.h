#pragma once

#include "core/project/plan.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// How many steps a search may take. `usual` is shown while it is empty, unless that is 0. `set` may throw an
/// InputError.
FormRow budgetRow(const QString& id, const std::optional<Duration>& budget, Step usual,
                  const std::function<void(std::optional<Duration>)>& set);

/// Such as ` (about 3 min)` for that many steps on one core; empty where that is brief or not known.
QString waitText(const Plan& plan, Step steps);

} // namespace lrlab::ui
