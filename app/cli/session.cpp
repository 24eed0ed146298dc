#include "app/cli/session.h"

#include "app/cli/progress_bar.h"
#include "core/engine/gpu_diagnosis.h"
#include "core/engine/local_link.h"
#include "core/experiments/command_link.h"
#include "core/project/project_file.h"
#include "core/project/variables.h"

#include <csignal>
#include <iostream>

namespace lrlab::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

extern "C" void onInterrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

} // namespace

void printNotice(const std::string& text) { std::cerr << "lrlab-cli: notice: " << text << '\n'; }

PlanPtr loadPlan(const std::string& file, std::optional<std::int64_t> seed) {
    PlanPtr plan = concerning(file, [&] {
        Project project = readProject(file).project;
        return makePlan(seed ? withSeed(std::move(project), *seed) : std::move(project));
    });
    for (const std::string& notice : plan->notices) {
        printNotice(cat(file, ": ", notice));
    }
    return plan;
}

EngineSession::EngineSession(const TrainingFlags& flags) {
    if (flags.engineCommand.empty()) {
        link_ = std::make_unique<LocalLink>(flags.engine);
        return;
    }
    std::string command = flags.engineCommand;
    if (flags.engine.device != "auto") {
        // This also makes sure that it is one plain word for the shell.
        wishedGpu(flags.engine.device);
        command += " --device " + flags.engine.device;
    }
    if (flags.engine.threads != 0) {
        command += cat(" --threads ", flags.engine.threads);
    }
    if (flags.engine.stepping != Stepping::Fastest) {
        command += cat(" --stepping ", steppingNames.at(static_cast<std::size_t>(flags.engine.stepping)));
    }
    link_ = std::make_unique<CommandLink>(command);
}

void EngineSession::conduct(Experiment& experiment, const std::function<void()>& onTurn) {
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    ProgressBar bar;
    lrlab::conduct(experiment, *link_, [&](const Event* event) {
        if (const auto* hello = std::get_if<event::Hello>(event)) {
            for (const auto& [capability, purpose] : needs_) {
                if (!hello->can(capability)) {
                    throw std::runtime_error(
                        cat("the engine ", quote(hello->engine), " cannot ", purpose, "; update it"));
                }
            }
            device_ = hello->device;
            if (!hello->deviceNote.empty()) {
                printNotice(hello->deviceNote);
            }
            return;
        }
        if (const auto* notice = std::get_if<event::Notice>(event)) {
            printNotice(notice->message);
        }
        if (interrupted != 0) {
            interrupted = 0;
            experiment.stop();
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
