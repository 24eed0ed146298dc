#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "app/cli/suggestion_json.h"
#include "core/base/files.h"
#include "core/experiments/finder_budget.h"
#include "core/experiments/range_test_folder.h"
#include "core/experiments/rate_finder.h"
#include "core/experiments/search_tables.h"
#include "core/project/read_files.h"

#include <iostream>

namespace lrlab::cli {
namespace {

struct FindArguments {
    std::string project;
    TrainingFlags flags;
    /// All but what the members below give.
    SweepOptions sweep;
    std::optional<double> start;
    std::optional<double> end;
    std::string scale = "log";
    std::string loss = "training";
    std::string overlay;
    std::string curves;
    bool quick = false;
};

SweepOptions optionsOf(const FindArguments& given, const Plan& plan) {
    SweepOptions options = given.sweep;
    // A rate that cannot be swept is refused by the finder, which can say why.
    if (options.variable != "lr") {
        options.variable = "lr";
        options = under("--sweep",
                        [&] { return withSweptVariable(options, findVariable(plan, given.sweep.variable)); });
    }
    options.start = given.start.value_or(options.start);
    options.end = given.end.value_or(options.end);
    options.mayWiden = !given.end;
    options.logarithmic = given.scale == "log";
    options.byValidation = given.loss == "validation";
    options.seeds = given.quick ? 1 : options.seeds;
    options.trials = !given.quick;
    if (!given.overlay.empty()) {
        under("--overlay", [&] {
            const std::size_t sign = given.overlay.rfind('=');
            if (sign == std::string::npos) {
                throw InputError("", "expected NAME=VALUE,VALUE,…, got " + quote(given.overlay));
            }
            options.overlay = given.overlay.substr(0, sign);
            options.overlayValues =
                typedValues(findVariable(plan, options.overlay), plan, given.overlay.substr(sign + 1));
        });
    }
    try {
        budgetOf(plan, checkSweep(options));
        return options;
    } catch (const InputError& error) {
        throw InputError("--" + error.field(), error.problem());
    }
}

Json resultOf(const RateFinder& finder) {
    const Suggestion suggestion = finder.suggestion();
    const std::vector<Sweep> sweeps = finder.sweeps();
    Json json = suggestionJson(suggestion, finder.options().sweepsRate() && !sweeps.empty()
                                               ? fastaiRules(sweeps.front())
                                               : FastaiRules());
    json["steps_used"] = finder.stepsUsed();
    json["confirmed"] = suggestion.confirmed;
    json["steps_to_confirm"] = suggestion.stepsToConfirm > 0 ? Json(suggestion.stepsToConfirm) : Json();
    json["plateau"] = suggestion.isPlateau;
    json["overfits"] = suggestion.overfits;
    json["remedies"] = remediesJson(suggestion.remedies);
    json["groups"] = Json::array();
    for (const auto& [group, share] : groupSharesOf(*finder.design(), finder.options().variable)) {
        if (const auto of = [factor = share](double rate) { return roundToDigits(factor * rate, 12); };
            suggestion.peak) {
            json["groups"].push_back({{"name", group},
                                      {"suggestion", of(*suggestion.peak)},
                                      {"range", {of(suggestion.low), of(suggestion.high)}}});
        }
    }
    json["trials"] = Json::array();
    for (const RangeTest::Trial& trial : finder.report().trials) {
        if (trial.loss) {
            json["trials"].push_back(trialJson(trial));
        }
    }
    return json;
}

void find(const FindArguments& given) {
    EngineSession session(given.project, readChecked(given.project), given.flags);
    const PlanPtr& plan = session.plan();
    concerning(given.project, [&] { trainableTask(*plan); });
    const SweepOptions options = optionsOf(given, *plan);
    under("--curves", [&] { requireUnread(given.curves, plan->project, given.project); });
    if (options.from > 0) {
        session.require("checkpoints", "sweep from a step");
    }
    const auto budget = static_cast<double>(budgetOf(*plan, options));
    if (const double step = session.secondsPerStep().value_or(0); options.trials && step * budget > 60) {
        printNotice(cat("this may take ", timeSpan(step * budget), "; --quick gives a first answer in about ",
                        timeSpan(step * static_cast<double>(options.steps))));
    }
    concerning(given.project, [&] {
        RateFinder finder(plan, session.sender(), options);
        session.conduct(finder);
        Json result = resultOf(finder);
        result["device"] = session.device();
        std::cout << jsonLine(result) << '\n' << std::flush;
        if (!given.curves.empty()) {
            writeFile(given.curves, [&](std::ostream& out) { writeSweeps(out, finder.report()); });
        }
    });
}

} // namespace

void addFindCommand(CLI::App& app) {
    const auto given = std::make_shared<FindArguments>();
    CLI::App& command = addTrainingCommand(
        app, "find", "Run a range test, check it with trials, and print a peak rate, as JSON", given->project,
        given->flags);
    const auto addEnd = [&](const char* flag, std::optional<double>& end, const char* help) {
        command.add_option_function<double>(flag, [&end](double value) { end = value; }, help);
    };
    addEnd("--start", given->start, "The lowest value; for a rate, 1e-7 by default");
    addEnd("--end", given->end,
           "The highest value; for a rate 1 by default, or more if the loss has not turned up by then");
    SweepOptions& sweep = given->sweep;
    addBudgetOption(command, sweep.budget, "by default 1500, or four seconds' worth where that is more");
    command.add_option("--steps", sweep.steps, "Steps from the lowest value to the highest")
        ->capture_default_str();
    command.add_option("--scale", given->scale, "How the steps are spaced")
        ->check(CLI::IsMember({"log", "linear"}))
        ->capture_default_str();
    command.add_option("--loss", given->loss, "Which loss the sweeps follow")
        ->check(CLI::IsMember({"training", "validation"}))
        ->capture_default_str();
    command
        .add_option("--stop-factor", sweep.stopFactor,
                    "A sweep ends once the loss has climbed this many times as far as it fell")
        ->capture_default_str();
    command
        .add_option("--sweep", sweep.variable,
                    "lr, lr/GROUP with the other groups frozen, momentum, beta2 or weight_decay")
        ->capture_default_str();
    command.add_option("--from-step", sweep.from,
                       "Train this many steps of the project first, and go on from there");
    CLI::Option* seeds = command.add_option("--seeds", sweep.seeds, "How many sweeps the guess rests on")
                             ->capture_default_str();
    command.add_flag("--quick", given->quick, "One sweep and no trials")->excludes(seeds);
    CLI::Option* curves =
        command.add_option("--curves", given->curves, "Write the sweeps there, as CSV")->type_name("FILE");
    command
        .add_option("--overlay", given->overlay,
                    "A sweep more for each value, such as momentum=0.9,0.95,0.99")
        ->type_name("NAME=VALUES")
        ->needs(curves);
    command.callback([given] { find(*given); });
}

} // namespace lrlab::cli
