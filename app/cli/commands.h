#pragma once

#include "core/engine/engine.h"
#include "core/project/plan.h"

namespace CLI {
class App;
}

// The commands of lrlab-cli. Each writes its result to standard output and throws on failure.
namespace lrlab::cli {

struct TrainingFlags {
    EngineOptions engine;
    std::optional<std::int64_t> seed;
    Strings engineCommands;
    bool allowPython = false;
    std::string python = "python3";
};

struct RunFlags {
    std::string out;
    std::string resume;
    Step stopAt = never;
    /// In seconds; 0 for only at the end.
    double checkpointEvery = 60;
};

void schedule(const std::string& file, const TrainingFlags& flags);
void train(const std::string& file, const TrainingFlags& flags, const RunFlags& wanted);
/// Throws when a device fails its checks.
void doctor();
void serve(const EngineOptions& options);

// These declare their own flags.
void addFindCommand(CLI::App& app);
void addSuggestCommand(CLI::App& app);
void addSweepCommand(CLI::App& app);
void addTuneCommand(CLI::App& app);
void addExportCommand(CLI::App& app);
void addImportCommand(CLI::App& app);
void addLogCommand(CLI::App& app);
void addAuditCommand(CLI::App& app);
void addForecastCommand(CLI::App& app);
void addLessonCommand(CLI::App& app);
void addGenerateCommand(CLI::App& app);

} // namespace lrlab::cli
