#include "app/cli/run_output.h"
#include "app/cli/session.h"
#include "core/base/json.h"
#include "core/project/variables.h"
#include "core/store/resuming.h"
#include "core/store/run_folder.h"

#include <csignal>
#include <iostream>

namespace lrlab::cli {
namespace {

extern "C" void carryOn(int) {}

/// A number that is not finite is written as null, since JSON has none.
Json summary(const RunResult& record, const std::string& device) {
    const auto orNull = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json json{{"status", statusName(record.status.value_or(RunStatus::Stopped))},
              {"steps", record.steps()},
              {"loss", orNull(record.series(metric::loss).last())},
              {"val_loss", orNull(record.finalValue(metric::validationLoss))},
              {"val_accuracy", orNull(record.finalValue(metric::accuracy))},
              {"seconds", record.seconds},
              {"device", device}};
    for (const std::string_view name : metric::ofRegression) {
        if (record.plan->taskInfo.data.targets == Targets::Numbers) {
            json[std::string(name)] = orNull(record.finalValue(name));
        }
    }
    for (const std::string_view name : {metric::validationLoss, metric::accuracy}) {
        if (record.plan->task->ema) {
            json[metric::averaged(name)] = orNull(record.finalValue(metric::averaged(name)));
        }
    }
    if (record.status == RunStatus::Diverged) {
        json["diverged_at"] = record.steps() - 1;
    }
    if (!record.inexact.empty()) {
        json["inexact"] = record.inexact;
    }
    for (const auto& [name, value] : record.finalExtras) {
        json.emplace(name, value);
    }
    return json;
}

/// The project, with the checkpoint's seed unless `seed` is given.
PlanPtr planToResume(const std::string& file, PlanPtr plan, std::optional<std::int64_t> seed,
                     const SavedRun& saved) {
    if (!seed && seedOf(*plan) != saved.header.seed) {
        printNotice(cat(file, ": seed: going on with the checkpoint's, ", saved.header.seed,
                        "; --seed gives another"));
        plan = makePlan(withSeed(plan->project, saved.header.seed));
    }
    return plan;
}

Project projectToRun(const std::string& file, const std::optional<SavedRun>& saved) {
    const Project written = readChecked(file);
    Project project = saved ? readingAsCheckpoint(written, saved->header) : written;
    if (project.data != written.data) {
        printNotice(cat(file, ": data: read as it was when the run began, under an earlier lrlab's defaults; "
                              "a new run gets today's"));
    }
    return project;
}

void prepareToResume(const std::string& file, const Plan& plan, SavedRun& saved, RunOptions& options) {
    const ResumingNotes notes = concerning(file, [&] { return checkResuming(plan, saved); });
    for (const std::string& notice : notes.notices) {
        printNotice(cat(file, ": ", notice));
    }
    if (!notes.inexact.empty()) {
        printNotice("the run does not go on exactly as it would have: " + notes.inexact);
    }
    options.inexact = notes.inexact;
    options.resume = {std::move(saved.checkpoint), saved.rows.loss(), owesValidation(plan, saved)};
}

} // namespace

void train(const std::string& file, const TrainingFlags& flags, const RunFlags& wanted) {
    const bool keep = !wanted.out.empty();
    RunOptions options{
        .fetchWeights = keep, .fetchCheckpoint = keep, .sampleGroups = keep, .stopAt = wanted.stopAt};
    std::optional<SavedRun> saved;
    if (!wanted.resume.empty()) {
        saved = concerning("--resume", [&] { return readSavedRun(wanted.resume); });
        if (wanted.stopAt <= saved->header.step) {
            throw InputError("--stop-at", cat("expected more than the ", counted(saved->header.step, "step"),
                                              " that the checkpoint has taken, got ", wanted.stopAt));
        }
    }
    EngineSession session(file, projectToRun(file, saved), flags);
    const PlanPtr plan = saved ? planToResume(file, session.plan(), flags.seed, *saved) : session.plan();
    concerning(file, [&] { trainableTask(*plan); });
    if (saved) {
        prepareToResume(file, *plan, *saved, options);
    }
    const SavedRun* const resumed = saved ? &*saved : nullptr;
    if (resumed) {
        session.require("checkpoints", "resume a run");
    }
    if (std::ranges::any_of(plan->groups, [](const GroupPlan& group) { return group.stages.size() > 1; })) {
        session.require("switches", "switch optimizers");
    }
    std::optional<RunOutput> output;
    if (keep) {
        // Ctrl-C also ends a `tee` that reads the output. An engine would inherit SIG_IGN.
        std::signal(SIGPIPE, carryOn);
        under("--out", [&] { output.emplace(wanted, file, plan->project, resumed); });
    } else if (wanted.stopAt < plan->timeline.steps) {
        printNotice("without --out, no checkpoint is kept to resume from");
    }
    Run run(plan, session.sender(), std::move(options));
    try {
        concerning(file, [&] {
            session.conduct(run, [&] {
                if (output && session.can("snapshots")) {
                    output->keepUpWith(run);
                }
            });
        });
    } catch (const std::exception&) {
        if (output && run.record().steps() > (saved ? saved->header.step : 0)) {
            output->finish(run);
            printNotice(cat("the ", counted(run.record().steps(), "step"), " so far are in ", wanted.out));
        }
        throw;
    }
    // First, so that the result is seen even if the folder cannot be written.
    std::cout << jsonLine(summary(run.record(), session.device())) << '\n' << std::flush;
    if (output) {
        output->finish(run);
    }
}

} // namespace lrlab::cli
