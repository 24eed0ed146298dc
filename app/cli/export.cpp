#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/export/export_target.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

struct ExportFlags {
    std::string project;
    std::string target;
    std::string output;
};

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

} // namespace

void addExportCommand(CLI::App& app) {
    Strings targets;
    for (const Kind* target : exportTargets()) {
        targets.push_back(target->name);
    }
    const auto given = std::make_shared<ExportFlags>();
    CLI::App& command = *app.add_subcommand("export", "Write the schedule for your own training code");
    command.add_option("PROJECT", given->project, "A project file")->required();
    command.add_option("--to", given->target, "One of " + join(targets, ", "))->required();
    command.add_option("-o,--output", given->output, "A file, in place of standard output");
    command.callback([given] { exportTo(given->project, given->target, given->output); });
}

} // namespace lrlab::cli
