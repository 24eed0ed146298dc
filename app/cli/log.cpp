#include "app/cli/log_flags.h"
#include "app/cli/session.h"
#include "core/base/json.h"
#include "core/logs/log_reader.h"
#include "core/logs/log_search.h"
#include "core/logs/log_table.h"
#include "core/logs/news_text.h"
#include "core/tables/csv.h"

#include <CLI/CLI.hpp>
#include <poll.h>
#include <unistd.h>

#include <iostream>

namespace lrlab::cli {
namespace {

struct LogFlags {
    LogSettings settings;
    bool lists = false;
    bool feeds = false;
};

void listRuns(const std::string& path) {
    const std::vector<FoundRun> runs = concerning(path, [&] { return findRuns(path); });
    std::cout << "run,format\n";
    for (const FoundRun& run : runs) {
        std::cout << csvText(run.name) << ',' << csvText(run.format->label) << '\n';
    }
}

/// Waits up to that long. Nothing is ever sent to it, so anything that happens there is its end.
bool inputHasClosed(std::chrono::milliseconds wait) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, static_cast<int>(wait.count())) > 0;
}

void feed(const LogAddress& address) {
    LogReader reader(address.path, address.run);
    for (bool isBehind = true; isBehind || !inputHasClosed(logPollInterval);) {
        const std::optional<LogNews> news = reader.next();
        if (news && !(std::cout << jsonLine(jsonOf(*news)) << '\n' << std::flush)) {
            return;
        }
        isBehind = news && news->share < 1;
    }
}

void printLog(const LogSettings& settings) {
    const LogPtr log = readNamedLog(settings);
    const std::string& path = settings.address.path;
    if (log->roles().countsEpochs) {
        printNotice(path + ": the log counts epochs, so each step is one");
    }
    Strings lagging;
    for (const LoggedSeries& series : log->content().allSeries()) {
        if (series.lags()) {
            lagging.push_back(quote(series.name));
        }
    }
    if (!lagging.empty()) {
        printNotice(cat(path, ": what is logged by epoch is put at the steps that the run had reached: ",
                        listed(lagging)));
    }
    writeLogTable(std::cout, log->content(), log->roles());
}

} // namespace

void addLogCommand(CLI::App& app) {
    const auto given = std::make_shared<LogFlags>();
    CLI::App& command =
        *app.add_subcommand("log", "Print the rates, losses and other series of a training log, as CSV");
    addLogOptions(command, "PATH", given->settings);
    LogChoices& choices = given->settings.choices;
    addSeriesOption(command, "--loss", choices.of(Meaning::Loss), "The series that is the training loss");
    addSeriesOption(command, "--val-loss", choices.of(Meaning::ValidationLoss),
                    "The series that is the validation loss");
    command.add_flag("--list", given->lists, "Print the names of the runs in its place");
    command.add_flag("--feed", given->feeds,
                     "Follow it for a window on another machine, until the input closes");
    command.callback([given] {
        if (given->lists) {
            listRuns(given->settings.address.path);
        } else if (given->feeds) {
            feed(given->settings.address);
        } else {
            printLog(given->settings);
        }
    });
}

} // namespace lrlab::cli
