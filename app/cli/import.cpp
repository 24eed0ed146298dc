#include "core/import/import.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

struct ImportFlags {
    std::string file;
    std::string output;
    ImportOptions options;
};

const char* flagsFor(ImportQuestion::Need need) {
    switch (need) {
    case ImportQuestion::Need::Steps: return "--steps N";
    case ImportQuestion::Need::StepsPerEpoch: return "--steps-per-epoch N";
    case ImportQuestion::Need::Column: return "--column NAME";
    case ImportQuestion::Need::Run: return "--run NAME";
    case ImportQuestion::Need::Encoding: return "--encoding NAME";
    }
    return "";
}

void importProject(const ImportFlags& flags) {
    if (std::error_code absent; std::filesystem::equivalent(flags.file, flags.output, absent)) {
        throw InputError("--output", flags.output + " is the file to import, which would be lost");
    }
    const Imported imported = concerning(flags.file, [&] {
        try {
            return importFile(flags.file, flags.options);
        } catch (const ImportQuestion& question) {
            throw InputError(question.field(), cat(question.problem(), "; give ", flagsFor(question.need)));
        }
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
                    "Transformers arguments, a DeepSpeed config, a log or its folder, a table or an export")
        ->required();
    command.add_option("-o,--output", given->output, "A file, in place of standard output")
        ->type_name("PROJECT");
    addCountOption(command, "--steps", given->options.steps,
                   "The run's length, for a file that does not say");
    addCountOption(command, "--steps-per-epoch", given->options.stepsPerEpoch,
                   "For a file that counts in epochs");
    command.add_option("--column", given->options.column, "The table's column that holds the rate")
        ->type_name("NAME");
    command.add_option("--run", given->options.run, "Which of a folder's runs")->type_name("NAME");
    addEncodingOption(command, given->options.encoding);
    command.callback([given] { importProject(*given); });
}

} // namespace lrlab::cli
