#include "app/cli/session.h"
#include "core/export/export_target.h"

#include <iostream>

namespace lrlab::cli {

void schedule(const std::string& file, const TrainingFlags& flags) {
    prepareExport(findExportTarget("csv"), loadPlan(file, readChecked(file), flags), {}).write(std::cout);
}

} // namespace lrlab::cli
