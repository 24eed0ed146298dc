#include "core/experiments/range_test_folder.h"

#include "core/schema/field_text.h"
#include "core/store/run_folder.h"
#include "core/store/runs_home.h"
#include "core/store/stored_json.h"

#include <cmath>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* testName = "range-test.json";

/// Calls `visit` with the key and the member of each option.
template <class Options, class Visit> void forEachOption(Options& options, const Visit& visit) {
    visit("sweep", options.variable);
    visit("start", options.start);
    visit("end", options.end);
    visit("steps", options.steps);
    visit("logarithmic", options.logarithmic);
    visit("may_widen", options.mayWiden);
    visit("stop_factor", options.stopFactor);
    visit("by_validation", options.byValidation);
    visit("seeds", options.seeds);
    visit("trials", options.trials);
    visit("overlay", options.overlay);
    visit("overlay_values", options.overlayValues);
    visit("from_step", options.from);
}

Json sweepsJson(const std::vector<Sweep>& sweeps) {
    Json list = Json::array();
    for (const Sweep& sweep : sweeps) {
        list.push_back({{"values", sweep.rates}, {"losses", wire::fromNumbers(sweep.losses)}});
    }
    return list;
}

std::vector<Sweep> sweepsIn(const Json& list) {
    std::vector<Sweep> sweeps;
    for (const Json& json : list) {
        const Sweep& sweep =
            sweeps.emplace_back(Sweep{json.at("values").get<Numbers>(), wire::toNumbers(json.at("losses"))});
        if (sweep.rates.size() != sweep.losses.size()) {
            refuseJson("losses", "one for each value", json.at("losses"));
        }
    }
    return sweeps;
}

Json numberOrNull(std::optional<double> number) { return number ? wire::fromNumber(*number) : Json(); }

std::optional<double> numberIfAny(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(wire::toNumber(json));
}

} // namespace

Json trialJson(const RangeTest::Trial& trial) {
    return {{"value", trial.setup.value},
            {"steps", trial.setup.steps},
            {"loss", trial.loss.value_or(std::nan(""))},
            {"seed", trial.setup.seed},
            {"weight_decay", numberOrNull(trial.setup.decay)}};
}

Json remediesJson(const std::vector<Remedy>& remedies) {
    Json list = Json::array();
    for (const Remedy& remedy : remedies) {
        list.push_back({{"steps", remedy.steps},
                        {"peak", remedy.peak},
                        {"weight_decay", numberOrNull(remedy.decay)},
                        {"loss", remedy.loss}});
    }
    return list;
}

void writeRangeTest(const fs::path& folder, const RangeTest& test) {
    const Suggestion& found = test.suggestion;
    Json json{{"lrlab_range_test", 1},
              {"start_edition", test.startEdition},
              {"suggestion", numberOrNull(found.peak)},
              {"range", {found.low, found.high}},
              {"reason", found.reason},
              {"confirmed", found.confirmed},
              {"plateau", found.isPlateau},
              {"steps_to_confirm", found.stepsToConfirm},
              {"overfits", found.overfits},
              {"remedies", remediesJson(found.remedies)},
              {"trials", Json::array()},
              {"sweeps", sweepsJson(test.sweeps)},
              {"overlays", sweepsJson(test.overlays)}};
    forEachOption(test.options, [&](const char* key, const auto& value) { json["options"][key] = value; });
    json["options"]["budget"] = test.options.budget ? Json(test.options.budget->text()) : Json();
    for (const RangeTest::Trial& trial : test.trials) {
        json["trials"].push_back(trialJson(trial));
        json["trials"].back()["loss"] = numberOrNull(trial.loss);
        json["trials"].back()["losses"] = wire::fromNumbers(trial.losses);
    }
    writeStoredProject(test.design->project, folder / projectFileName);
    writeFile(folder / testName, jsonLine(json) + '\n');
}

RangeTest readRangeTest(const fs::path& folder, const fs::path& home) {
    RangeTest test{.design = readStoredPlan(folder / projectFileName, home),
                   .stage = RangeTest::Stage::Trials,
                   .done = true};
    readStoredJson(folder / testName, "lrlab_range_test", [&](const Json& json) {
        forEachOption(test.options,
                      [&](const char* key, auto& value) { json.at("options").at(key).get_to(value); });
        test.label = findVariable(*test.design, checkSweep(test.options).variable).label;
        test.startEdition = json.value("start_edition", "");
        test.suggestion = {.peak = numberIfAny(json.at("suggestion")),
                           .low = json.at("range").at(0).get<double>(),
                           .high = json.at("range").at(1).get<double>(),
                           .reason = json.at("reason").get<std::string>(),
                           .confirmed = json.at("confirmed").get<bool>(),
                           .stepsToConfirm = wire::whole(json, "steps_to_confirm", 0),
                           .isPlateau = json.at("plateau").get<bool>(),
                           .overfits = json.at("overfits").get<bool>()};
        if (const Json& budget = json.at("options").at("budget"); !budget.is_null()) {
            test.options.budget = typedDuration(budget.get<std::string>());
        }
        for (const Json& remedy : json.at("remedies")) {
            test.suggestion.remedies.push_back(
                {wire::whole(remedy, "steps", 1, limits::runSteps), remedy.at("peak").get<double>(),
                 numberIfAny(remedy.at("weight_decay")), remedy.at("loss").get<double>()});
        }
        for (const Json& trial : json.at("trials")) {
            const TrialSetup setup{trial.at("value").get<double>(),
                                   wire::whole(trial, "steps", 1, limits::runSteps),
                                   wire::whole(trial, "seed", 0), numberIfAny(trial.at("weight_decay"))};
            test.trials.push_back(
                {setup, wire::toNumbers(trial.at("losses")), numberIfAny(trial.at("loss"))});
        }
        test.sweeps = sweepsIn(json.at("sweeps"));
        test.overlays = sweepsIn(json.at("overlays"));
        if (test.overlays.size() > test.options.overlayValues.size()) {
            refuseJson("overlays", "one for each of overlay_values", json.at("overlays"));
        }
    });
    return test;
}

void removeRangeTest(const fs::path& folder) { removeOwnFiles(folder, {testName, projectFileName}); }

} // namespace lrlab
