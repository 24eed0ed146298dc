#include "app/cli/session.h"
#include "core/export/export_target.h"

#include <iostream>

namespace lrlab::cli {

void schedule(const std::string& file) {
    prepareExport(findExportTarget("csv"), loadPlan(file), {}).write(std::cout);
}

} // namespace lrlab::cli
