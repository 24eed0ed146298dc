#include "app/cli/shared_flags.h"

#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/schema/field_text.h"

namespace lrlab::cli {

void addEngineOptions(CLI::App& command, EngineOptions& engine) {
    command.add_option("--device", engine.device, "auto, cpu, cuda or cuda:N; auto takes CUDA when it can")
        ->capture_default_str()
        ->take_last();
    command.add_option("--threads", engine.threads, "The most CPU threads to use; a small model takes one")
        ->check(CLI::Range(1, 1024))
        ->take_last();
    command
        .add_option_function<std::string>(
            "--stepping",
            [&engine](const std::string& name) {
                engine.stepping =
                    static_cast<Stepping>(std::ranges::find(steppingNames, name) - steppingNames.begin());
            },
            "fastest; tensors, a GPU's operations with no CUDA graph; or autograd, the reference")
        ->check(CLI::IsMember(Strings(steppingNames.begin(), steppingNames.end())).description(""))
        ->take_last();
}

void addPythonOptions(CLI::App& command, TrainingFlags& flags) {
    command.add_flag("--allow-python", flags.allowPython, "Let the project's python model run its script");
    command.add_option("--python", flags.python, "The interpreter for that script, which needs PyTorch")
        ->type_name("PROGRAM")
        ->capture_default_str();
}

CLI::App& addProjectCommand(CLI::App& app, const char* name, const char* description, std::string& project) {
    CLI::App& command = *app.add_subcommand(name, description);
    command.add_option("PROJECT", project, "A project file")->required();
    return command;
}

CLI::App& addTrainingCommand(CLI::App& app, const char* name, const char* description, std::string& project,
                             TrainingFlags& flags) {
    CLI::App& command = addProjectCommand(app, name, description, project);
    addEngineOptions(command, flags.engine);
    command
        .add_option_function<std::string>(
            "--seed",
            [&flags](const std::string& text) {
                flags.seed = under("--seed", [&] {
                    return withFieldText(Spec(settingsKind()), *settingsKind().findField("seed"), text)
                        .whole("seed");
                });
            },
            "In place of the project's seed")
        ->type_name("N");
    command
        .add_option("--engine", flags.engineCommands,
                    "A shell command that starts an engine, such as \"ssh box lrlab-cli serve\". Given "
                    "several times, runs spread over all")
        ->type_name("COMMAND")
        ->allow_extra_args(false);
    addPythonOptions(command, flags);
    return command;
}

void addBudgetOption(CLI::App& command, std::optional<Duration>& budget, const char* usual) {
    command
        .add_option_function<std::string>(
            "--budget",
            [&budget](const std::string& text) {
                budget = under("--budget", [&] { return typedDuration(text); });
            },
            cat("The most steps in all, such as 5000, or 600% of the run; ", usual))
        ->type_name("DURATION");
}

void addCountOption(CLI::App& command, const char* name, std::optional<Step>& count, const char* help) {
    const auto read = [name, &count](const std::string& text) {
        const double steps = under(name, [&] { return typedNumber(text, {}); });
        checkValue({.type = FieldType::Whole, .bounds = Bounds::between(1, limits::scheduleSteps)}, steps,
                   name);
        count = static_cast<Step>(steps);
    };
    command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void addEncodingOption(CLI::App& command, std::string& encoding) {
    const auto take = [&encoding](const std::string& name) {
        checkEncoding(name, "--encoding");
        encoding = name;
    };
    command
        .add_option_function<std::string>("--encoding", take,
                                          "The file's, such as Shift_JIS, if it is not found")
        ->type_name("NAME");
}

} // namespace lrlab::cli
