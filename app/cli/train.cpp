#include "app/cli/session.h"
#include "core/base/json.h"
#include "core/experiments/resuming.h"
#include "core/project/project_file.h"
#include "core/store/run_folder.h"

#include <iostream>

namespace lrlab::cli {
namespace {

/// A number that is not finite is written as null, since JSON has none.
Json summary(const RunRecord& record, const std::string& device) {
    Json json{{"status", statusName(record.status.value_or(RunStatus::Stopped))},
              {"steps", record.steps()},
              {"loss", record.loss.empty() ? Json() : Json(record.loss.back())},
              {"val_loss", nullptr},
              {"val_accuracy", nullptr},
              {"seconds", record.seconds},
              {"device", device}};
    if (!record.validations.empty() && record.validations.back().step == record.steps() - 1) {
        json["val_loss"] = record.validations.back().loss;
        json["val_accuracy"] = record.validations.back().accuracy;
    }
    if (record.status == RunStatus::Diverged) {
        json["diverged_at"] = record.steps() - 1;
    }
    for (const auto& [name, value] : record.finalExtras) {
        json.emplace(name, value);
    }
    return json;
}

/// The project, with the checkpoint's seed unless `seed` is given.
PlanPtr planToResume(const std::string& file, std::optional<std::int64_t> seed, const SavedRun& saved) {
    PlanPtr plan = loadPlan(file, seed.value_or(saved.header.seed));
    if (!seed && readProject(file).project.settings.whole("seed") != saved.header.seed) {
        printNotice(cat(file, ": seed: going on with the checkpoint's, ", saved.header.seed,
                        "; --seed gives another"));
    }
    for (const std::string& notice :
         concerning(file, [&] { return checkResuming(*plan, saved.checkpoint); })) {
        printNotice(cat(file, ": ", notice));
    }
    return plan;
}

/// A run that goes on in its own folder has been checked to be a run, and may use the project there.
void prepareOutput(const std::string& file, const Spec& model, const RunFlags& run) {
    std::error_code unreadable;
    if (run.resume.empty() || !std::filesystem::equivalent(run.out, run.resume, unreadable)) {
        prepareRunFolder(run.out, {file, model.find("weights") ? model.text("weights") : ""});
    }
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
    const PlanPtr plan = saved ? planToResume(file, flags.seed, *saved) : loadPlan(file, flags.seed);
    const Spec model = concerning(file, [&] { return trainableTask(*plan).model; });
    if (saved) {
        options.resume = {std::move(saved->checkpoint), saved->rows.columns.front().values};
    }
    EngineSession session(flags);
    if (keep) {
        under("--out", [&] { prepareOutput(file, model, wanted); });
    } else if (wanted.stopAt < plan->timeline.steps) {
        printNotice("without --out, no checkpoint is kept to resume from");
    }
    Run run(plan, session.sender(), std::move(options));
    const auto write = [&] { writeRunFolder(wanted.out, *plan, run.record(), saved ? &*saved : nullptr); };
    try {
        concerning(file, [&] { session.conduct(run); });
    } catch (const std::exception&) {
        if (keep && run.record().steps() > (saved ? saved->header.step : 0)) {
            write();
            printNotice(cat("the ", counted(run.record().steps(), "step"), " so far are in ", wanted.out));
        }
        throw;
    }
    // First, so that the result is seen even if the folder cannot be written.
    std::cout << jsonLine(summary(run.record(), session.device())) << '\n' << std::flush;
    if (keep) {
        write();
    }
}

} // namespace lrlab::cli
