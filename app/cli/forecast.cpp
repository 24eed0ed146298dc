#include "app/cli/log_flags.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/analysis/seed_results.h"
#include "core/forecast/best_schedule.h"
#include "core/forecast/questions.h"
#include "core/lab/log_course.h"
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
    LogChoices choices;
    std::string best;
    std::optional<Step> taken;
    std::optional<double> target;
};

struct Sources {
    std::vector<SeenRun> runs;
    /// By a run in progress that follows the design.
    Step taken = 0;
};

Sources readSources(const ForecastFlags& flags, const Plan& design) {
    Sources sources;
    for (const std::string& path : flags.logs) {
        const std::filesystem::path folder = path;
        const bool isOwn = exists(folder / projectFileName) && exists(folder / metricsFileName);
        const LogPtr log = readNamedLog({{isOwn ? (folder / metricsFileName).string() : path}, flags.choices},
                                        design.timeline.stepsPerEpoch, "give the path of one");
        if (isOwn) {
            RunResult result = *log->result();
            result.plan = readStoredPlan(folder / projectFileName, folder);
            sources.runs.push_back(seenRunOf(result, design, path));
        } else {
            sources.runs.push_back(seenRunOf(*log, design, path));
        }
        if (const LogCourse course = courseOf(design, *log); !isOwn && callsForLock(course, *log)) {
            sources.taken = std::max(sources.taken, course.settled);
        }
    }
    return sources;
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
    Sources sources = readSources(flags, *design);
    const Step taken = flags.taken.value_or(sources.taken);
    const auto predictor =
        concerning("no forecast", [&] { return std::make_unique<Predictor>(std::move(sources.runs)); });
    std::ranges::for_each(concerning("no forecast", [&] { return predictor->noticesFor(*design); }),
                          printNotice);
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
    printForecast(*resultOf(predictor->outlookOf(regimeOf(*design))));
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
