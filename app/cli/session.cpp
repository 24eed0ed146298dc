#include "app/cli/session.h"

#include "app/cli/progress_bar.h"
#include "core/base/installation.h"
#include "core/client/describe_request.h"
#include "core/client/engine_kinds.h"
#include "core/client/pool_link.h"
#include "core/data/inspection.h"
#include "core/engine/gpu_diagnosis.h"
#include "core/engine/local_link.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/script_groups.h"
#include "core/project/spec_checks.h"
#include "core/project/variables.h"

#include <csignal>
#include <iostream>
#include <utility>

namespace lrlab::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

extern "C" void onInterrupt(int signal) {
    interrupted = 1;
    // Both the terminal and its shell may send a hang-up.
    std::signal(signal, signal == SIGHUP ? SIG_IGN : SIG_DFL);
}

/// The flags of the engine that this program would be.
std::string forwarded(const EngineOptions& options) {
    std::string flags;
    if (options.device != "auto") {
        // This also makes sure that it is one plain word for the shell.
        wishedGpu(options.device);
        flags += " --device " + options.device;
    }
    if (options.threads != 0) {
        flags += cat(" --threads ", options.threads);
    }
    if (options.stepping != Stepping::Fastest) {
        flags += cat(" --stepping ", steppingNames.at(static_cast<std::size_t>(options.stepping)));
    }
    return flags;
}

PlanPtr planAndTell(const std::string& file, Project project) {
    PlanPtr plan = concerning(file, [&] { return makePlan(std::move(project)); });
    for (const std::string& notice : plan->notices) {
        printNotice(cat(file, ": ", notice));
    }
    return plan;
}

} // namespace

void printNotice(const std::string& text) { std::cerr << "lrlab-cli: notice: " << text << '\n'; }

Project readChecked(const std::string& file) {
    return concerning(file, [&] {
        Project project = readProject(file).project;
        checkSpecs(project);
        return project;
    });
}

PlanPtr loadPlan(const std::string& file, Project project, const TrainingFlags& flags) {
    if (isScript(project.model) && flags.allowPython) {
        return EngineSession(file, project, flags).plan();
    }
    if (isScript(project.model) && !project.described) {
        printNotice(cat(file, ": model: without --allow-python its script is not run, so its parameters and "
                              "the length of its epoch are unknown"));
    }
    return planAndTell(file, withoutRunningScript(std::move(project)));
}

EngineSession::EngineSession(const std::string& file, Project project, TrainingFlags flags)
    : flags_(std::move(flags)) {
    if (const std::optional<Spec> subject = subjectOf(project)) {
        script_ = scriptOf(subject);
        if (!script_.empty() && !flags_.allowPython) {
            throw InputError(file, cat("model: this would run the script ", script_,
                                       "; if you trust it, add --allow-python"));
        }
        project = followingScript(project, concerning(file, [&] { return describe(*subject); }));
        if (const double seconds = std::exchange(project.described->secondsPerBatch, 0); seconds > 0) {
            secondsPerStep_ = seconds * project.settings.number("accumulate");
        }
    }
    plan_ = planAndTell(file, flags_.seed ? withSeed(std::move(project), *flags_.seed) : std::move(project));
}

Description EngineSession::describe(const Spec& subject) {
    DescribeRequest request(subject, sender());
    conduct(request);
    // Until the run begins there is nothing to save, and planning may take long.
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
    if (!request.answer()) {
        throw std::runtime_error("stopped before the run began");
    }
    for (const std::string& notice : request.inspection() ? request.inspection()->notices : Strings()) {
        printNotice(cat(fileNameOf(subject), ": ", notice));
    }
    return *request.answer();
}

EngineLink& EngineSession::link() {
    if (link_) {
        return *link_;
    }
    Strings commands = flags_.engineCommands;
    if (commands.empty() && !script_.empty()) {
        commands.push_back(pythonEngineCommand(flags_.python, pythonPackageFolder(programFolder()), script_));
    }
    for (std::string& command : commands) {
        command += forwarded(flags_.engine);
    }
    if (commands.empty()) {
        link_ = std::make_unique<LocalLink>(flags_.engine);
    } else if (commands.size() == 1) {
        link_ = std::make_unique<CommandLink>(commands.front());
    } else {
        link_ = std::make_unique<PoolLink>(commands);
    }
    return *link_;
}

void EngineSession::checkNeeds() const {
    for (const auto& [capability, purpose] : needs_) {
        if (!hello_->can(capability)) {
            throw std::runtime_error(
                cat("the engine ", quote(hello_->engine), " cannot ", purpose, "; update it"));
        }
    }
}

void EngineSession::conduct(Experiment& experiment, const std::function<void()>& onTurn) {
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    // A terminal that closes is a Ctrl-C too, but not under nohup.
    if (std::signal(SIGHUP, onInterrupt) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
    if (hello_) {
        checkNeeds();
        experiment.receive(*hello_);
    }
    ProgressBar bar;
    lrlab::conduct(experiment, link(), [&](const Event* event) {
        if (const auto* hello = std::get_if<event::Hello>(event)) {
            if (!std::exchange(hello_, *hello) && !hello->deviceNote.empty()) {
                printNotice(hello->deviceNote);
            }
            checkNeeds();
            return;
        }
        if (const auto* notice = std::get_if<event::Notice>(event)) {
            printNotice(notice->message);
        } else if (const auto* inexact = std::get_if<event::Inexact>(event)) {
            printNotice("the run does not go on exactly as it would have: " + inexact->reason);
        } else if (const auto* failed = std::get_if<event::Failed>(event);
                   failed && !failed->traceback.empty()) {
            std::cerr << trim(failed->traceback) << '\n';
        }
        if (interrupted != 0) {
            interrupted = 0;
            experiment.stop();
            // Before its hello, an engine may be waiting for hours in a queue.
            if (!hello_ && !flags_.engineCommands.empty() && !experiment.done()) {
                throw std::runtime_error("stopped while the engine was waiting to start");
            }
        }
        if (event) {
            bar.show(experiment);
        }
        if (onTurn) {
            onTurn();
        }
    });
}

} // namespace lrlab::cli
