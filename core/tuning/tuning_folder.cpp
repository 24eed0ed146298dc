#include "core/tuning/tuning_folder.h"

#include "core/schema/field_text.h"
#include "core/store/run_folder.h"
#include "core/store/runs_home.h"
#include "core/store/stored_json.h"

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr std::array tuneStageNames{"scouting", "shapes", "refining", "finals", "done"};

Json designJson(const TuneDesign& design) {
    const auto nameOrNull = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    return {{"peak", design.peak},
            {"shape", nameOrNull(design.shape)},
            {"optimizer", nameOrNull(design.optimizer)},
            {"settings", design.settings}};
}

TuneDesign designIn(const Json& json) {
    const auto nameAt = [&](const char* key) {
        return json.at(key).is_null() ? "" : json.at(key).get<std::string>();
    };
    return {nameAt("shape"), nameAt("optimizer"), json.at("peak").get<double>(),
            json.at("settings").get<std::map<std::string, double>>()};
}

/// JSON has no infinity, so a run that diverged has null.
double lossIn(const Json& json) { return json.is_null() ? TuneOutcome().loss : json.get<double>(); }

Json candidateJson(const TuneCandidate& candidate) {
    const Spread spread = candidate.spread();
    Json json{{"name", candidate.name},           {"mean", spread.count > 0 ? Json(spread.mean) : Json()},
              {"deviation", spread.deviation},    {"seeds", candidate.losses.size()},
              {"finalist", candidate.isFinalist}, {"tied", candidate.isTied}};
    json.update(designJson(candidate.design));
    json["losses"] = candidate.losses;
    json["peaks"] = Json::array();
    for (const TrialResult& result : candidate.peaks) {
        json["peaks"].push_back({{"peak", result.value}, {"loss", result.loss}});
    }
    return json;
}

TuneCandidate candidateIn(const Json& json) {
    TuneCandidate candidate{.name = json.at("name").get<std::string>(),
                            .design = designIn(json),
                            .isFinalist = json.at("finalist").get<bool>(),
                            .isTied = json.at("tied").get<bool>()};
    for (const Json& loss : json.at("losses")) {
        candidate.losses.push_back(lossIn(loss));
    }
    for (const Json& result : json.at("peaks")) {
        candidate.peaks.push_back({result.at("peak").get<double>(), lossIn(result.at("loss"))});
        checkValue({.bounds = Bounds::above(0)}, candidate.peaks.back().value, "peaks");
    }
    return candidate;
}

TuneReport reportIn(const Json& json) {
    const auto* const stage = std::ranges::find(tuneStageNames, json.at("stage").get<std::string>());
    if (stage == tuneStageNames.end()) {
        refuseJson("stage", "scouting, shapes, refining, finals or done", json.at("stage"));
    }
    TuneReport report{.stage = static_cast<TuneReport::Stage>(stage - tuneStageNames.begin()),
                      .withinNoise = json.at("within_noise").get<bool>(),
                      .trialSteps = wire::whole(json, "trial_steps", 0),
                      .reason = json.at("reason").get<std::string>()};
    for (const Json& candidate : json.at("candidates")) {
        if (candidate.at("name") == json.at("best")) {
            report.best = report.candidates.size();
        }
        report.candidates.push_back(candidateIn(candidate));
    }
    return report;
}

} // namespace

Json reportJson(const Tuning& tuning) {
    const TuneReport& report = tuning.report();
    Json json{{"best", report.best ? Json(report.candidates[*report.best].name) : Json()},
              {"within_noise", report.withinNoise},
              {"reason", report.reason},
              {"stage", tuneStageNames.at(static_cast<std::size_t>(report.stage))},
              {"steps_used", tuning.stepsUsed()},
              {"trial_steps", report.trialSteps},
              {"candidates", Json::array()}};
    for (const TuneCandidate& candidate : report.candidates) {
        json["candidates"].push_back(candidateJson(candidate));
    }
    return json;
}

bool holdsTuning(const fs::path& folder) { return fs::exists(folder / tuningFileName); }

void writeTuning(const fs::path& folder, const Tuning& tuning) {
    const Tuning::Record& record = tuning.record();
    Json json{{"lrlab_tune", 1},
              {"start_edition", record.startEdition},
              {"budget", record.options.budget ? Json(record.options.budget->text()) : Json()},
              {"vary", record.options.varied},
              {"rivals", record.options.rivals},
              {"report", reportJson(tuning)},
              {"trials", Json::array()}};
    for (const auto& [trial, outcome] : record.outcomes) {
        json["trials"].push_back(designJson(trial.design));
        json["trials"].back().update({{"steps", trial.steps},
                                      {"seed", trial.seed},
                                      {"loss", outcome.loss},
                                      {"first_loss", outcome.firstLoss},
                                      {"steps_taken", outcome.steps},
                                      {"seconds", outcome.seconds}});
    }
    if (!holdsTuning(folder)) {
        writeStoredProject(tuning.design()->project, folder / projectFileName);
    }
    writeFile(folder / tuningFileName, jsonLine(json) + '\n');
}

Tuning::Record readTuningRecord(const fs::path& folder) {
    return readStoredJson(folder / tuningFileName, "lrlab_tune", [](const Json& json) {
        Tuning::Record record{
            .options = {.varied = json.at("vary").get<Strings>(), .rivals = json.at("rivals").get<Strings>()},
            .startEdition = json.at("start_edition").get<std::string>(),
            .report = reportIn(json.at("report"))};
        if (const Json& budget = json.at("budget"); !budget.is_null()) {
            record.options.budget = typedDuration(budget.get<std::string>());
        }
        for (const Json& trial : json.at("trials")) {
            record.outcomes[{designIn(trial), wire::whole(trial, "steps", 1),
                             wire::whole(trial, "seed", 0)}] = {
                lossIn(trial.at("loss")), trial.at("first_loss").get<double>(),
                wire::whole(trial, "steps_taken", 0, limits::runSteps), trial.at("seconds").get<double>()};
        }
        return record;
    });
}

std::shared_ptr<Tuning> readTuning(const fs::path& folder, const fs::path& home, SendRequest send) {
    const PlanPtr design = readStoredPlan(folder / projectFileName, home);
    return std::make_shared<Tuning>(design, readTuningRecord(folder), std::move(send));
}

void removeTuning(const fs::path& folder) { removeOwnFiles(folder, {tuningFileName, projectFileName}); }

} // namespace lrlab
