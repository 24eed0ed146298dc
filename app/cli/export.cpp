#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/export/export_target.h"

#include <iostream>

namespace lrlab::cli {

void exportTo(const std::string& file, const std::string& targetName, const std::string& outFile) {
    const ExportTarget& target = findExportTarget(targetName, "--to");
    const PlanPtr plan = loadPlan(file);
    if (std::error_code absent; std::filesystem::equivalent(file, outFile, absent)) {
        throw InputError("--output", outFile + " is the project itself, which would be lost");
    }
    for (const std::string& omission : concerning(file, [&] { return target.omissions(*plan); })) {
        printNotice(omission);
    }
    if (outFile.empty() || outFile == "-") {
        target.write(*plan, std::cout);
    } else {
        writeFile(outFile, [&](std::ostream& out) { target.write(*plan, out); });
    }
}

} // namespace lrlab::cli
