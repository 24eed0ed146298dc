#pragma once

#include "app/cli/commands.h"
#include "core/base/input_error.h"
#include "core/experiments/engine_link.h"

// What the commands share.
namespace lrlab::cli {

void printNotice(const std::string& text);

/// Reads and checks a project, and prints its notices.
PlanPtr loadPlan(const std::string& file, std::optional<std::int64_t> seed = {});

/// The engine that the flags ask for, with a progress bar and Ctrl-C.
class EngineSession {
public:
    explicit EngineSession(const TrainingFlags& flags);

    SendRequest sender() { return link_->sender(); }
    /// `conduct` fails, saying what the engine cannot do, unless its hello lists the capability.
    void require(const char* capability, const char* purpose) { needs_[capability] = purpose; }
    /// A first Ctrl-C or SIGTERM stops the experiment in good order; a second ends the program.
    void conduct(Experiment& experiment, const std::function<void()>& onTurn = {});
    const std::string& device() const { return device_; }

private:
    std::unique_ptr<EngineLink> link_;
    std::string device_;
    std::map<std::string, std::string> needs_;
};

} // namespace lrlab::cli
