#include "app/cli/run_output.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/base/files.h"
#include "core/base/json_values.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"
#include "core/project/same_design.h"
#include "core/tuning/tuning_folder.h"

#include "core/project/edits.h"
#include <iostream>

namespace lrlab::cli {
namespace {

struct TuneArguments {
    std::string project;
    TrainingFlags flags;
    TuneOptions options;
    std::string output;
    std::string folder;
};

TuneOptions tuneOptionsOf(const TuneArguments& given, const Plan& plan) {
    TuneOptions options = given.options;
    std::erase(options.varied, "peak");
    std::ranges::sort(options.varied);
    try {
        checkTuning(plan, options);
        if (options.varies("ratio") && trainedGroups(plan).size() < 2) {
            throw InputError("vary", "a ratio needs two groups that train");
        }
    } catch (const InputError& error) {
        const bool ofFlag = std::ranges::count(std::array{"budget", "vary", "rival"}, error.field()) > 0;
        throw ofFlag ? InputError("--" + error.field(), error.problem())
                     : InputError(given.project, error.what());
    }
    return options;
}

/// What the folder has of this same tuning; empty for a new folder.
std::optional<Tuning::Record> recordIn(const std::filesystem::path& folder, const Plan& plan,
                                       const TuneOptions& options) {
    requireUnread(folder / projectFileName, plan.project, {});
    const auto refuse = [&](const std::string& what) {
        throw InputError("", cat(folder.string(), " holds ", what, "; choose another folder"));
    };
    if (!holdsTuning(folder)) {
        if (std::filesystem::exists(folder / projectFileName)) {
            refuse("other work");
        }
        return std::nullopt;
    }
    const Project begun =
        concerning(folder / projectFileName, [&] { return readProject(folder / projectFileName).project; });
    Tuning::Record record = readTuningRecord(folder);
    if (!sameDesign(begun, plan.project)) {
        refuse("a tuning of another project or seed");
    }
    if (fileHasChanged(begun, plan.project) || startHasChanged(plan, record.startEdition)) {
        refuse("a tuning from before the data or the first weights changed");
    }
    if (record.options != options) {
        refuse("a tuning with another --budget, --vary or --rival");
    }
    return record;
}

/// Now, and not after the training.
void checkOutput(const TuneArguments& given, const Plan& plan) {
    requireUnread(given.output, plan.project, given.project);
    const std::filesystem::path file =
        std::filesystem::weakly_canonical(std::filesystem::absolute(given.output));
    if (!is_directory(file.parent_path())) {
        throw InputError(
            "", cat("there is no folder ", std::filesystem::path(given.output).parent_path().string()));
    }
    if (is_directory(file)) {
        throw InputError("", given.output + " is a folder");
    }
    if (!given.folder.empty() && std::filesystem::equivalent(file.parent_path(), given.folder) &&
        (file.filename() == projectFileName || file.filename() == tuningFileName)) {
        throw InputError("", given.output + " is where --out keeps the tuning");
    }
}

void tune(const TuneArguments& given) {
    EngineSession session(given.project, readChecked(given.project), given.flags);
    const PlanPtr& plan = session.plan();
    const TuneOptions options = tuneOptionsOf(given, *plan);
    std::unique_ptr<FolderLock> lock;
    std::optional<Tuning::Record> record;
    if (!given.folder.empty()) {
        concerning("--out", [&] {
            lock = claimOutput(given.folder);
            record = recordIn(given.folder, *plan, options);
        });
    }
    if (!given.output.empty()) {
        under("--output", [&] { checkOutput(given, *plan); });
    }
    const auto tuning = record ? std::make_unique<Tuning>(plan, std::move(*record), session.sender())
                               : std::make_unique<Tuning>(plan, options, session.sender());
    std::optional<std::size_t> kept;
    const auto keep = [&] {
        if (const std::size_t known = tuning->record().outcomes.size();
            lock && std::exchange(kept, known) != known) {
            writeTuning(given.folder, *tuning);
        }
    };
    concerning("--out", keep);
    concerning(given.project, [&] { session.conduct(*tuning, keep); });
    keep();
    const TuneReport& report = tuning->report();
    Json result = reportJson(*tuning);
    result["device"] = session.device();
    std::cout << jsonLine(result) << '\n' << std::flush;
    if (!tuning->isFinished()) {
        printNotice(lock ? "stopped; the same command goes on from here"
                         : "stopped; with --out, a tuning can go on later");
    } else if (!given.output.empty()) {
        if (!report.best) {
            throw InputError("--output", "no design ended with a finite loss, so there is none to write");
        }
        writeProject(tunedProject(*plan, report.candidates[*report.best].design), given.output);
    }
}

} // namespace

void addTuneCommand(CLI::App& app) {
    const auto given = std::make_shared<TuneArguments>();
    CLI::App& command = addTrainingCommand(
        app, "tune",
        "Try the usual schedules, each at its best peak, refine the leader and rank them, as JSON",
        given->project, given->flags);
    addBudgetOption(command, given->options.budget, "by default 60 runs, or up to 240 where they are cheap");
    command.add_option("-o,--output", given->output, "A project file for the best design")
        ->type_name("PROJECT");
    command
        .add_option("--vary", given->options.varied,
                    "What may vary besides the peak, of shape, warmup, cooldown, momentum, weight_decay and "
                    "ratio; by default all "
                    "but ratio, which is that between groups. With peak, nothing else does")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--rival", given->options.rivals, "Other optimizers to try")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--out", given->folder,
                    "A folder for the trials so far, from which the same command goes on")
        ->type_name("DIR");
    command.callback([given] { tune(*given); });
}

} // namespace lrlab::cli
