#include "app/cli/inspect.h"
#include "app/cli/progress_bar.h"
#include "app/cli/shared_flags.h"
#include "core/base/input_error.h"
#include "core/protocol/wire.h"
#include "core/schema/field_text.h"
#include "generated/version.h"

#include <iostream>

namespace lrlab::cli {
namespace {

enum ExitCode : std::uint8_t { Success, Failure, BadInput };

struct MainArguments {
    std::string project;
    TrainingFlags flags;
    RunFlags run;
};

void addCommands(CLI::App& app, MainArguments& given) {
    CLI::App& scheduling =
        addProjectCommand(app, "schedule", "Print every group's values at every step, as CSV", given.project);
    addPythonOptions(scheduling, given.flags);
    scheduling.callback([&] { schedule(given.project, given.flags); });

    CLI::App& training = addTrainingCommand(
        app, "train", "Train the project's model and print the result, as JSON", given.project, given.flags);
    training
        .add_option("--out", given.run.out,
                    "A folder for the project, its metrics, its weights and a checkpoint")
        ->type_name("DIR");
    training
        .add_option_function<std::string>(
            "--stop-at",
            [&given](const std::string& text) {
                const double steps = under("--stop-at", [&] { return typedNumber(text, {}); });
                checkValue({.type = FieldType::Whole, .bounds = Bounds::between(0, limits::wholeNumber)},
                           steps, "--stop-at");
                given.run.stopAt = static_cast<Step>(steps);
            },
            "Stop once this many steps are taken, counted from the start of the run")
        ->type_name("N");
    training
        .add_option("--resume", given.run.resume,
                    "Go on from this run folder's checkpoint, under PROJECT's schedule")
        ->type_name("DIR")
        ->check([](const std::string& folder) {
            return folder.empty() ? "expected a folder, got empty text" : "";
        });
    training
        .add_option_function<std::string>(
            "--checkpoint-every",
            [&given](const std::string& text) {
                given.run.checkpointEvery =
                    under("--checkpoint-every", [&] { return typedNumber(text, {}); });
                checkValue({.type = FieldType::Number, .bounds = Bounds::between(0, limits::wholeNumber)},
                           given.run.checkpointEvery, "--checkpoint-every");
            },
            "How often --out is brought up to date while the run goes on, by default 60; 0 for never")
        ->type_name("SECONDS");
    training.callback([&] { train(given.project, given.flags, given.run); });

    addFindCommand(app);
    addSuggestCommand(app);
    addSweepCommand(app);
    addTuneCommand(app);
    addExportCommand(app);
    addImportCommand(app);
    addLogCommand(app);
    addAuditCommand(app);
    addForecastCommand(app);
    addInspectCommand(app);
    addLessonCommand(app);

    app.add_subcommand("doctor",
                       "Report versions and devices, and check short runs on each device against the CPU")
        ->callback(doctor);

    CLI::App& serving =
        *app.add_subcommand("serve", "Be an engine on standard input and output, until the input closes");
    addEngineOptions(serving, given.flags.engine);
    serving.callback([&] { serve(given.flags.engine); });

    addGenerateCommand(app);
}

void refuseUnknownCommand(CLI::App& app, const std::string& word) {
    Strings names;
    for (const CLI::App* command : app.get_subcommands(nullptr)) {
        names.push_back(command->get_name());
    }
    if (!word.starts_with('-') && std::ranges::find(names, word) == names.end()) {
        throw InputError("", unknownName("command", word, names));
    }
}

ExitCode run(int argc, char** argv) {
    CLI::App app("Design learning-rate and momentum schedules, try them on a real model, and export them.",
                 "lrlab-cli");
    app.set_version_flag(
        "--version", cat("lrlab-cli ", version, " (", torchVersion(), ", protocol ", protocolVersion, ")"));
    app.require_subcommand(1);
    app.footer("Exit status: 0 for success (a run that diverged is a result), 2 for bad input, 1 for any "
               "other failure.");
    WorkLine workLine;
    MainArguments arguments;
    addCommands(app, arguments);
    if (argc < 2) {
        std::cerr << app.help();
        return BadInput;
    }
    refuseUnknownCommand(app, argv[1]);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? Success : BadInput;
    }
    if (!std::cout.flush()) {
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
    return Success;
}

} // namespace
} // namespace lrlab::cli

int main(int argc, char** argv) {
    using namespace lrlab;
    std::ios::sync_with_stdio(false);
    try {
        return cli::run(argc, argv);
    } catch (const InputError& error) {
        std::cerr << "lrlab-cli: " << error.what() << '\n';
        return cli::BadInput;
    } catch (const ProtocolError& error) {
        std::cerr << "lrlab-cli: the engine broke the protocol: " << error.what() << '\n';
    } catch (const std::exception&) {
        std::cerr << "lrlab-cli: " << currentFailure(0).text() << '\n';
    }
    return cli::Failure;
}
