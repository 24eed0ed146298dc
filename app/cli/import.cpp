#include "core/import/import.h"
#include "app/cli/config_flags.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

Imported importPiped(ImportOptions options) {
    // With no file behind it, it would get a snippet's usual answers.
    options.asksAll = true;
    return importText(std::string(std::istreambuf_iterator<char>(std::cin), {}), options);
}

struct ImportFlags {
    std::string file;
    std::string output;
    ImportOptions options;
};

void importProject(const ImportFlags& flags) {
    if (std::error_code absent; std::filesystem::equivalent(flags.file, flags.output, absent)) {
        throw InputError("--output", flags.output + " is the file to import, which would be lost");
    }
    const Imported imported = concerning(flags.file, [&] {
        return namingFlags([&] {
            return flags.file == "-" ? importPiped(flags.options) : importFile(flags.file, flags.options);
        });
    });
    under("--output", [&] { requireUnread(flags.output, imported.project, flags.file); });
    printNotice(cat(flags.file, ": read as ", imported.source));
    for (const std::string& notice : imported.notices) {
        printNotice(cat(flags.file, ": ", notice));
    }
    if (flags.output.empty() || flags.output == "-") {
        std::cout << projectText(relocated(imported.project, {}));
    } else {
        writeProject(imported.project, flags.output);
    }
}

} // namespace

void addImportCommand(CLI::App& app) {
    const auto given = std::make_shared<ImportFlags>();
    CLI::App& command = *app.add_subcommand(
        "import", "Print a project made from another tool's config, a log or a table of rates");
    command
        .add_option("FILE", given->file,
                    "A trainer's config or launch script, a log or its folder, a table or an export; - for a "
                    "command on standard input")
        ->required();
    command.add_option("-o,--output", given->output, "A file, in place of standard output")
        ->type_name("PROJECT");
    addCountOption(command, "--steps", given->options.steps,
                   "The run's length, for a file that does not say");
    addCountOption(command, "--steps-per-epoch", given->options.stepsPerEpoch,
                   "For a file that counts in epochs");
    command.add_option("--column", given->options.column, "The table's column that holds the rate")
        ->type_name("NAME");
    addConfigOptions(command, given->options);
    command.callback([given] { importProject(*given); });
}

} // namespace lrlab::cli
