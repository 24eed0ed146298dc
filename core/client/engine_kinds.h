#pragma once

#include "core/schema/spec.h"

// The ways to start an engine on another machine. They live in the user's settings, never in a project.
namespace lrlab {

/// `ssh`, `slurm` and `command`. Each has a `name`.
const Registry& engineKinds();

/// A line for the shell that starts the engine: the built-in one, or with a script Python's. Throws an
/// InputError when the spec has no way to start that.
std::string engineCommand(const Spec& engine, const std::string& script = {});

/// Whether it names a machine that can be logged in to.
inline bool hasHost(const Spec& engine) { return engine.find("host") != nullptr; }

/// A line for the shell that follows a log on the host of such an engine.
std::string logFeedCommand(const Spec& engine, const std::string& path, const std::string& run);

/// How many times the command is started.
std::int64_t engineCopies(const Spec& engine);

/// A line for the shell that starts the script's engine on this computer. The package in `packageFolder` is
/// used, so the interpreter needs only PyTorch.
std::string pythonEngineCommand(const std::string& interpreter, const std::string& packageFolder,
                                const std::string& script);

/// Where the Python package lies for programs in `programFolder`.
std::string pythonPackageFolder(const std::string& programFolder);

/// The text as one word for a POSIX shell. A leading `~/` still means the home folder.
std::string shellWord(std::string_view text);

} // namespace lrlab
