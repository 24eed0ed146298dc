#include "core/engine/engine.h"

#include "core/base/input_error.h"
#include "core/base/overloaded.h"
#include "core/engine/device.h"
#include "core/engine/device_scheduler.h"
#include "core/engine/loading/pending_requests.h"
#include "core/protocol/run_memory.h"
#include "generated/version.h"

#include <ATen/Parallel.h>
#include <torch/version.h>

namespace lrlab {
namespace {

std::unique_ptr<DeviceScheduler> makeScheduler(EngineOptions options, c10::Device device,
                                               const SendEvent& send) {
    // LibTorch forgets the count once it is told to use fewer.
    static const int cores = at::get_num_threads();
    options.threads = options.threads > 0 ? options.threads : cores;
    at::set_num_threads(1);
    if (device.is_cpu() && options.stepping != Stepping::Tensors) {
        return makeHostScheduler(options);
    }
    return makeTensorScheduler(
        options, options.stepping == Stepping::Fastest ? cudaGraphs(device) : options.recorder, send);
}

} // namespace

class Engine::Runs {
public:
    Runs(const EngineOptions& options, SendEvent send)
        : send_(std::move(send)), device_(chooseDevice(options.device)), kept_(options.checkpointBytes),
          scheduler_(makeScheduler(options, device_.device, send_)),
          reader_(device_.device, [this] { scheduler_->makeRoom(); }),
          waiting_(reader_, device_.memory,
                   {send_, [this](const std::vector<ReadyRun>& runs) { start(runs); },
                    [this](RunId run) { fail(run); }}) {
        Strings capabilities{"describe", "pause",       "steer",      "many_runs", "weights",
                             "switches", "checkpoints", "statistics", "hold",      "kept_checkpoints",
                             "probes",   "inspect",     "snapshots"};
        if (scheduler_->stacks()) {
            capabilities.emplace_back("stacks");
        }
        send_(event::Hello{protocolVersion, cat("lrlab ", version, ", ", torchVersion()),
                           device_.device.str(), device_.name, device_.note, capabilities,
                           scheduler_->runsAtOnce(), device_.freeMemory});
    }

    void receive(const Request& request) {
        std::visit(Overloaded{[&](const request::Describe& asked) { waiting_.admit(asked); },
                              [&](const request::Inspect& asked) { waiting_.admit(asked); },
                              [&](const request::Start& asked) { waiting_.admit(asked); },
                              [&](const FilePiece& piece) {
                                  guarded(piece.run, [&] {
                                      uploads_[piece.run] += piece.name == checkpointPiece ? piece.bytes : "";
                                  });
                              },
                              [&](const auto& asked) {
                                  // A run can end while a request for it is on its way.
                                  if (const auto found = active_.find(asked.run); found != active_.end()) {
                                      guarded(asked.run, [&] {
                                          steer(found->second, asked);
                                          sendEventsOf(found->second);
                                      });
                                  } else if (waiting_.has(asked.run) && !waiting_.hold(asked.run, request)) {
                                      drop(asked.run);
                                      send_(event::Ended{asked.run, RunStatus::Stopped, 0, {}});
                                  }
                              }},
                   request);
    }

    void drop(RunId run) {
        scheduler_->remove(run);
        active_.erase(run);
        waiting_.drop(run);
        uploads_.erase(run);
    }

    bool work() {
        const bool trained = train();
        return waiting_.attend(trained ? Clock::duration::zero() : roundTime) || trained;
    }

private:
    bool train() {
        const Trainers probing = runsThat(&Trainer::canProbe);
        for (Trainer* run : probing) {
            run->probe(Clock::now() + roundTime);
            sendEventsOf(*run);
        }
        const Trainers ready = runsThat(&Trainer::canAdvance);
        if (ready.empty()) {
            return !probing.empty();
        }
        scheduler_->work(ready);
        for (Trainer* run : ready) {
            sendEventsOf(*run);
        }
        return true;
    }

    Trainers runsThat(bool (Trainer::*can)() const) {
        Trainers chosen;
        for (auto& [id, run] : active_) {
            if ((run.*can)()) {
                chosen.push_back(&run);
            }
        }
        return chosen;
    }

    template <class Work> void guarded(RunId run, const Work& work) {
        try {
            work();
        } catch (const std::exception&) {
            fail(run);
        }
    }

    void fail(RunId run) {
        drop(run);
        send_(engineFailure(run, device_.name));
    }

    /// Drops the run if it has ended.
    void sendEventsOf(Trainer& run) {
        for (Event& event : run.takeEvents()) {
            send_(std::move(event));
        }
        if (run.ended()) {
            drop(run.id());
        }
    }

    void start(const std::vector<ReadyRun>& runs) {
        std::set<RunId> ids;
        for (const ReadyRun& run : runs) {
            guarded(run.setup.run, [&] { start(run); });
            ids.insert(run.setup.run);
        }
        Trainers started;
        for (auto& [id, run] : active_) {
            if (ids.contains(id)) {
                started.push_back(&run);
            }
        }
        scheduler_->add(started);
        for (const ReadyRun& run : runs) {
            for (const Request& request : run.held) {
                receive(request);
            }
        }
    }

    void start(const ReadyRun& run) {
        const auto& [setup, info, data, held] = run;
        if (active_.contains(setup.run)) {
            throw InputError("run", cat("run ", setup.run, " was started twice"));
        }
        auto state =
            std::make_unique<RunState>(setup, info, data ? &*data : nullptr, device_.device,
                                       setup.resumesFrom != 0 ? kept_.find(setup) : uploads_[setup.run]);
        active_.try_emplace(setup.run, std::move(state), kept_, device_.name);
        uploads_.erase(setup.run);
        if (setup.keepsCheckpoints) {
            kept_.handTo(setup, info.model);
        }
    }

    static void steer(Trainer& run, const request::Table& table) { run.runState().table.add(table); }
    static void steer(Trainer& run, const request::Pause& pause) { run.setPaused(pause.paused); }
    static void steer(Trainer& run, const request::Snapshot&) { run.sendSnapshot(); }
    static void steer(Trainer& run, const request::Cancel& cancel) {
        run.end(RunStatus::Stopped, cancel.sendFiles, cancel.toResume);
    }
    void steer(Trainer& run, const request::Hold& hold) {
        run.runState().table.dropFrom(hold.step);
        run.releaseSteps();
        sendEventsOf(run);
        send_(event::Held{hold.run});
    }

    SendEvent send_;
    DeviceChoice device_;
    KeptCheckpoints kept_;
    std::map<RunId, Trainer> active_;
    std::unique_ptr<DeviceScheduler> scheduler_;
    DataReader reader_;
    PendingRequests waiting_;
    /// Checkpoints of runs that have yet to start.
    std::map<RunId, std::string> uploads_;
};

Engine::Engine(const EngineOptions& options, SendEvent send)
    : runs_(std::make_unique<Runs>(options, std::move(send))) {}

Engine::~Engine() = default;

void Engine::receive(const Request& request) { runs_->receive(request); }

void Engine::drop(RunId run) { runs_->drop(run); }

bool Engine::work() { return runs_->work(); }

std::string torchVersion() { return "LibTorch " TORCH_VERSION; }

} // namespace lrlab
