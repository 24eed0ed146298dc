#include "app/cli/session.h"
#include "core/export/export_target.h"

#include <iostream>

namespace lrlab::cli {

void schedule(const std::string& file) { findExportTarget("csv").write(*loadPlan(file), std::cout); }

} // namespace lrlab::cli
