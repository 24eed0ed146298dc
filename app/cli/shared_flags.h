#pragma once

#include "app/cli/commands.h"

#include <CLI/CLI.hpp>

// The flags that several commands take. What they fill in must outlive the parsing.
namespace lrlab::cli {

void addEngineOptions(CLI::App& command, EngineOptions& engine);
void addPythonOptions(CLI::App& command, TrainingFlags& flags);
CLI::App& addProjectCommand(CLI::App& app, const char* name, const char* description, std::string& project);
CLI::App& addTrainingCommand(CLI::App& app, const char* name, const char* description, std::string& project,
                             TrainingFlags& flags);

/// `usual` ends its help.
void addBudgetOption(CLI::App& command, std::optional<Duration>& budget, const char* usual);
/// A count of steps.
void addCountOption(CLI::App& command, const char* name, std::optional<Step>& count, const char* help);
void addEncodingOption(CLI::App& command, std::string& encoding);

} // namespace lrlab::cli
