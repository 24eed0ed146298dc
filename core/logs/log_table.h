#pragma once

#include "core/logs/log_roles.h"

#include <iosfwd>

namespace lrlab {

/// CSV with `step` as logged, `lr`, `loss`, `val_loss`, and then the other series by name.
void writeLogTable(std::ostream& out, const LogContent& content, const LogRoles& roles);

} // namespace lrlab
