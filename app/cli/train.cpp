#include "app/cli/session.h"
#include "core/base/json.h"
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

} // namespace

void train(const std::string& file, const TrainingFlags& flags, const std::string& outFolder) {
    const PlanPtr plan = loadPlan(file, flags.seed);
    const Spec model = concerning(file, [&] { return trainableTask(*plan).model; });
    const bool keep = !outFolder.empty();
    EngineSession session(flags);
    if (keep) {
        under("--out", [&] {
            prepareRunFolder(outFolder, {file, model.find("weights") ? model.text("weights") : ""});
        });
    }
    Run run(plan, session.sender(), {.fetchWeights = keep});
    try {
        concerning(file, [&] { session.conduct(run); });
    } catch (const std::exception&) {
        if (keep && run.record().steps() > 0) {
            writeRunFolder(outFolder, *plan, run.record());
            printNotice(cat("the ", counted(run.record().steps(), "step"), " so far are in ", outFolder));
        }
        throw;
    }
    // First, so that the result is seen even if the folder cannot be written.
    std::cout << jsonLine(summary(run.record(), session.device())) << '\n' << std::flush;
    if (keep) {
        writeRunFolder(outFolder, *plan, run.record());
    }
}

} // namespace lrlab::cli
