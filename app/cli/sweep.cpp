#include "app/cli/run_output.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/data/first_reading.h"
#include "core/experiments/map_axis_text.h"
#include "core/experiments/map_folder.h"
#include "core/experiments/search_tables.h"
#include "core/project/same_design.h"

#include <iostream>

namespace lrlab::cli {
namespace {

using Clock = std::chrono::steady_clock;

struct MapArguments {
    std::string project;
    TrainingFlags flags;
    Strings axes;
    std::string out;
};

MapAxis axisOf(const std::string& text, const Plan& plan) {
    MapAxis axis = parseMapAxis(text, plan);
    const std::size_t asked = axis.values.size();
    axis.tidy();
    if (axis.values.size() < asked) {
        printNotice(cat("--vary ", text, ": only ", axis.values.size(), " of its values differ"));
    }
    return axis;
}

/// A sweep goes on with the reading of the data that it began with.
Project projectToSweep(const MapArguments& given) {
    Project project = readChecked(given.project);
    const std::optional<Project> begun = given.out.empty() ? std::nullopt : projectIn(given.out);
    if (!begun || !project.data || sameTask(*begun, project)) {
        return project;
    }
    Project asBegun = project;
    asBegun.data = withFirstReading(*project.data);
    if (!sameTask(*begun, asBegun)) {
        return project;
    }
    printNotice(cat(given.project, ": data: read as it was when the sweep began, under an earlier lrlab's "
                                   "defaults; a new folder gets today's"));
    return asBegun;
}

void sweep(const MapArguments& given) {
    EngineSession session(given.project, projectToSweep(given), given.flags);
    const PlanPtr& plan = session.plan();
    concerning(given.project, [&] { trainableTask(*plan); });
    std::vector<MapAxis> axes;
    axes.reserve(given.axes.size());
    for (const std::string& text : given.axes) {
        axes.push_back(concerning("--vary " + text, [&] { return axisOf(text, *plan); }));
    }
    const auto grid =
        under("--vary", [&] { return std::make_unique<LossMap>(plan, axes, session.sender()); });
    std::optional<MapFolder> folder;
    std::unique_ptr<FolderLock> lock;
    if (!given.out.empty()) {
        concerning("--out", [&] {
            lock = claimOutput(given.out);
            folder.emplace(given.out, *grid);
        });
        if (grid->settledCount() > 0) {
            printNotice(cat(grid->settledCount(), " of ", grid->cells().size(), " runs are in ", given.out,
                            " already"));
        }
    }
    const auto finish = [&] {
        writeMap(std::cout, *grid);
        std::cout.flush();
        if (folder) {
            folder->save();
        }
    };
    try {
        concerning(given.project, [&] {
            session.conduct(*grid, [&, due = Clock::now()]() mutable {
                if (folder && Clock::now() > due && folder->save()) {
                    due = Clock::now() + std::chrono::seconds(1);
                }
            });
        });
    } catch (const std::exception&) {
        if (grid->settledCount() > 0) {
            finish();
        }
        throw;
    }
    finish();
    if (const std::size_t left = grid->cells().size() - grid->settledCount(); left > 0) {
        printNotice(
            cat("stopped with ", counted(static_cast<Step>(left), "run"), " left; ",
                folder ? "the same command goes on from here" : "with --out, a sweep can go on later"));
    }
}

} // namespace

void addSweepCommand(CLI::App& app) {
    const auto given = std::make_shared<MapArguments>();
    CLI::App& command = addTrainingCommand(
        app, "sweep", "Train each combination of some settings and print a row a run, as CSV", given->project,
        given->flags);
    command
        .add_option("--vary", given->axes,
                    "Such as lr=1e-4:1:16, momentum=0:0.99:16:near-1 or batch_size=32,64. Rates and decays "
                    "are spaced by ratio")
        ->type_name("NAME=FIRST:LAST:COUNT")
        ->allow_extra_args(false)
        ->required();
    command
        .add_option("--out", given->out, "A folder for the rows so far, from which the same command goes on")
        ->type_name("DIR");
    command.callback([given] { sweep(*given); });
}

} // namespace lrlab::cli
