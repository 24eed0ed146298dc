#include "app/cli/log_flags.h"

#include "app/cli/session.h"
#include "core/logs/read_log.h"

#include <CLI/CLI.hpp>

namespace lrlab::cli {

void addSeriesOption(CLI::App& command, const char* flag, std::optional<Strings>& names, const char* help) {
    command
        .add_option_function<std::string>(
            flag, [&names](const std::string& name) { names = {name}; }, help)
        ->type_name("NAME");
}

void addLogOptions(CLI::App& command, const char* argument, LogSettings& settings) {
    command.add_option(argument, settings.address.path, "A log's file, or a folder that has one or more")
        ->required();
    command.add_option("--run", settings.address.run, "Which of a folder's runs")->type_name("NAME");
    addSeriesOption(command, "--lr", settings.choices.of(Meaning::Rate), "The series that is the rate");
}

LogPtr readNamedLog(const LogSettings& settings, std::optional<Step> designEpoch) {
    const std::string& path = settings.address.path;
    LogPtr log = concerning(path, [&] {
        try {
            return readLog(settings, designEpoch);
        } catch (const SeveralRuns& several) {
            throw InputError("", several.problem() + "; give --run NAME");
        }
    });
    printNotice(cat(path, ": read as ", log->content().facts().format, "; ", rolesText(log->roles())));
    for (const std::string& notice : log->content().notices()) {
        printNotice(cat(path, ": ", notice));
    }
    return log;
}

} // namespace lrlab::cli
