#pragma once

#include "app/cli/commands.h"
#include "core/base/input_error.h"
#include "core/client/engine_link.h"

// What the commands share.
namespace lrlab::cli {

void printNotice(const std::string& text);

/// Throws an InputError that names the file.
Project readChecked(const std::string& file);

/// Plans the project of that file, which is not to be trained, and prints its notices. Where its data is
/// missing or its script may not run, it goes by what the file says of them.
PlanPtr loadPlan(const std::string& file, Project project, const TrainingFlags& flags = {});

/// A project on the engines that the flags ask for, with a progress bar and Ctrl-C.
class EngineSession {
public:
    explicit EngineSession(TrainingFlags flags) : flags_(std::move(flags)) {}
    /// Plans the project of that file, asks the engine about its own data or script, and prints its notices.
    EngineSession(const std::string& file, Project project, TrainingFlags flags);

    const PlanPtr& plan() const { return plan_; }
    /// Of a script's step, as its engine timed it. The plan leaves this out, so that it is the same each
    /// time.
    std::optional<double> secondsPerStep() const { return secondsPerStep_; }
    SendRequest sender() { return link().sender(); }
    /// `conduct` fails, saying what the engine cannot do, unless its hello lists the capability.
    void require(const char* capability, const char* purpose) { needs_[capability] = purpose; }
    /// A first Ctrl-C or SIGTERM stops the experiment in good order; a second ends the program.
    void conduct(Experiment& experiment, const std::function<void()>& onTurn = {});
    /// False until the engine has said hello.
    bool can(const char* capability) const { return hello_ && hello_->can(capability); }
    std::string device() const { return hello_ ? hello_->device : std::string(); }

private:
    EngineLink& link();
    Description describe(const Spec& subject);
    void checkNeeds() const;

    TrainingFlags flags_;
    std::string script_;
    PlanPtr plan_;
    std::optional<double> secondsPerStep_;
    std::unique_ptr<EngineLink> link_;
    std::optional<event::Hello> hello_;
    std::map<std::string, std::string> needs_;
};

} // namespace lrlab::cli
