#include "app/cli/log_flags.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/analysis/seed_results.h"
#include "core/forecast/best_schedule.h"
#include "core/forecast/design_forecast.h"
#include "core/forecast/questions.h"
#include "core/project/project_file.h"
#include "core/store/run_folder.h"
#include "core/store/stored_json.h"

#include <iostream>

namespace lrlab::cli {
namespace {

struct ForecastFlags {
    std::string project;
    TrainingFlags script;
    Strings logs;
    Strings runs;
    LogChoices choices;
    std::string best;
    std::optional<Step> taken;
    std::optional<double> target;
};

SeenRun readRun(const ForecastFlags& flags, const Plan& design, const std::string& path,
                const std::string& name) {
    const std::filesystem::path folder = path;
    const bool isOwn = exists(folder / projectFileName) && exists(folder / metricsFileName);
    const LogPtr log =
        readNamedLog({{isOwn ? (folder / metricsFileName).string() : path, name}, flags.choices},
                     design.timeline.stepsPerEpoch);
    if (!isOwn) {
        return seenRunOf(*log, design, name.empty() ? path : name);
    }
    RunResult result = *log->result();
    result.plan = readStoredPlan(folder / projectFileName, folder);
    return seenRunOf(result, design, path);
}

std::vector<SeenRun> readRuns(const ForecastFlags& flags, const Plan& design) {
    if (!flags.runs.empty() && flags.logs.size() > 1) {
        throw InputError("--run", "it names runs of a single --from");
    }
    std::vector<SeenRun> runs;
    for (const std::string& path : flags.logs) {
        for (const std::string& name : flags.runs.empty() ? Strings{""} : flags.runs) {
            runs.push_back(readRun(flags, design, path, name));
        }
    }
    if (!std::ranges::all_of(runs, [](const SeenRun& run) { return run.plan != nullptr; })) {
        printNotice(cat("logs are taken to have had the design's weight decay, ",
                        brief(regimeOf(design).decay.peak())));
    }
    return runs;
}

void printFit(const Predictor& predictor) {
    for (const RunFit& one : predictor.runFits()) {
        printNotice(cat(one.run->name, ": the fit is off by ", gapText(one.error, 2), ", and by ",
                        gapText(one.leftOutError, 2),
                        predictor.runFits().size() > 1 ? " when it is left out"
                                                       : " on its last 30% when that is left out"));
    }
}

void printForecast(const RunResult& forecast) {
    printNotice(cat("the design ends with a ", forecastText(forecast)));
    if (const std::optional<Step> step = forecast.forecast->unseenFrom) {
        printNotice(cat("from step ", grouped(*step),
                        " the rate is above any that was seen, and a forecast cannot foresee divergence"));
    }
    std::cout << "step,loss,low,high\n";
    const Series& losses = forecast.series(metric::forecast);
    for (Step index = 0; index < losses.size(); ++index) {
        std::cout << cat(losses.stepAt(index));
        for (const std::string_view name : metric::ofForecast) {
            std::cout << ',' << exact(roundToDigits(forecast.series(name).values()[index], 7));
        }
        std::cout << '\n';
    }
}

void forecast(const ForecastFlags& flags) {
    for (std::error_code absent; const std::string& log : flags.logs) {
        if (std::filesystem::equivalent(log, flags.best, absent)) {
            throw InputError("--best", flags.best + " is one of the logs");
        }
    }
    const PlanPtr design = loadPlan(flags.project, readChecked(flags.project), flags.script);
    if (flags.taken > design->timeline.steps) {
        throw InputError("--taken", cat("the design has only ", counted(design->timeline.steps, "step")));
    }
    std::vector<SeenRun> runs = readRuns(flags, *design);
    const auto predictor =
        concerning("no forecast", [&] { return std::make_unique<Predictor>(std::move(runs)); });
    const DesignForecast foreseen =
        concerning("no forecast", [&] { return forecastOf(*predictor, *design); });
    const Step taken = flags.taken.value_or(predictor->stepsTakenOf(regimeOf(*design)));
    std::ranges::for_each(foreseen.notices, printNotice);
    printFit(*predictor);
    const Questions questions(*predictor, *design, taken);
    for (const std::string& answer :
         {questions.cooldownGain(), questions.cooldownLength(), questions.twiceTheSteps(),
          flags.target ? cat("A loss of ", *flags.target, "? ", questions.arrivalAt(*flags.target)) : ""}) {
        if (!answer.empty()) {
            printNotice(answer);
        }
    }
    if (!flags.best.empty()) {
        const BestSchedule best =
            concerning("--best", [&] { return bestScheduleOf(*predictor, *design, taken); });
        writeProject(best.project, flags.best);
        printNotice(best.verdict() +
                    (taken > 0 ? cat(" It keeps the first ", counted(taken, "step"), ".") : ""));
    }
    printForecast(*foreseen.result);
}

} // namespace

void addForecastCommand(CLI::App& app) {
    const auto given = std::make_shared<ForecastFlags>();
    CLI::App& command = addProjectCommand(
        app, "forecast", "Forecast the design's loss from other runs of the same model, as CSV",
        given->project);
    command.add_option("--from", given->logs, "A log, or a run's folder, to learn from")
        ->required()
        ->allow_extra_args(false)
        ->type_name("LOG");
    command.add_option("--run", given->runs, "Which of a folder's runs, once for each")
        ->allow_extra_args(false)
        ->type_name("NAME");
    addSeriesOption(command, "--lr", given->choices.of(Meaning::Rate), "The series that is the rate");
    addSeriesOption(command, "--loss", given->choices.of(Meaning::Loss),
                    "The series that is the training loss");
    addSeriesOption(command, "--val-loss", given->choices.of(Meaning::ValidationLoss),
                    "The series that is the validation loss");
    command.add_option("--reach", given->target, "Say when this loss is reached")->type_name("LOSS");
    command
        .add_option("--best", given->best, "Write the schedule that is forecast to end lowest as a project")
        ->type_name("FILE");
    addCountOption(command, "--taken", given->taken,
                   "The steps that a run has taken, which are not to change");
    addPythonOptions(command, given->script);
    command.callback([given] { forecast(*given); });
}

} // namespace lrlab::cli
