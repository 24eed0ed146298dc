#include "core/engine/engine.h"

#include "core/base/input_error.h"
#include "core/base/overloaded.h"
#include "core/engine/device.h"
#include "core/engine/memory_check.h"
#include "core/engine/trainer.h"
#include "generated/version.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <torch/version.h>

namespace lrlab {
namespace {

/// Denormal numbers, which decayed optimizer state is full of, are many times slower than others.
struct FlushingDenormals {
    FlushingDenormals() { at::Context::setFlushDenormal(true); }
    ~FlushingDenormals() { at::Context::setFlushDenormal(false); }
    FlushingDenormals(const FlushingDenormals&) = delete;
    FlushingDenormals& operator=(const FlushingDenormals&) = delete;
};

/// In a small step, waking other threads costs what they would save.
bool gainsFromThreads(const Task& task, const TaskInfo& info) {
    const double work = 100 * info.model.activations + 6 * parameterCount(info.model.parameters);
    return task.data && work * static_cast<double>(batchRows(*task.data, info.data)) > 3e8;
}

} // namespace

class Engine::Runs {
public:
    Runs(const EngineOptions& options, SendEvent send)
        : options_(options), send_(std::move(send)), device_(chooseDevice(options.device)),
          cores_(at::get_num_threads()) {
        send_(event::Hello{
            protocolVersion,
            cat("lrlab ", version, ", ", torchVersion()),
            device_.device.str(),
            device_.name,
            device_.note,
            {"describe", "pause", "steer", "many_runs", "weights", "switches", "checkpoints", "statistics"}});
    }

    void receive(const Request& request) {
        std::visit(
            Overloaded{[&](const request::Describe& asked) { guarded(asked.run, [&] { describe(asked); }); },
                       [&](const request::Start& asked) {
                           for (const RunSetup& setup : asked.runs) {
                               guarded(setup.run, [&] { start(setup); });
                           }
                       },
                       [&](const FilePiece& piece) {
                           guarded(piece.run, [&] {
                               uploads_[piece.run] += piece.name == checkpointPiece ? piece.bytes : "";
                           });
                       },
                       [&](const auto& asked) {
                           // A run can end while a request for it is on its way.
                           if (const auto found = active_.find(asked.run); found != active_.end()) {
                               guarded(asked.run, [&] { steer(found->second, asked); });
                           }
                       }},
            request);
    }

    void drop(RunId run) {
        active_.erase(run);
        uploads_.erase(run);
    }

    bool work() {
        bool worked = false;
        for (auto next = active_.begin(); next != active_.end();) {
            const RunId id = next->first;
            const ActiveRun& run = (next++)->second;
            if (!run.paused && run.trainer->canAdvance()) {
                worked = true;
                guarded(id, [&] { advance(id, run); });
            }
        }
        return worked;
    }

private:
    struct ActiveRun {
        std::unique_ptr<Trainer> trainer;
        int threads = 1;
        bool paused = false;
    };

    template <class Work> void guarded(RunId run, const Work& work) {
        try {
            work();
        } catch (const c10::OutOfMemoryError&) {
            drop(run);
            send_(event::Failed{run, cat(device_.name, " is out of memory; use a smaller batch or model"), "",
                                false});
        } catch (const std::exception&) {
            drop(run);
            send_(currentFailure(run));
        }
    }

    void describe(const request::Describe& asked) {
        const TaskInfo info = describeTask(asked.task);
        send_(event::Described{asked.run, info.model.parameters, info.data.trainingRows,
                               info.data.validationRows});
    }

    void start(const RunSetup& setup) {
        if (active_.contains(setup.run)) {
            throw InputError("run", cat("run ", setup.run, " was started twice"));
        }
        const TaskInfo info = describeTask(setup.task);
        requireMemory(setup, info, memoryLimit());
        const int threads =
            options_.threads > 0 ? options_.threads : (gainsFromThreads(setup.task, info) ? cores_ : 1);
        useThreads(threads);
        const Dataset* data = setup.task.data ? &dataset(*setup.task.data, info.data) : nullptr;
        const bool fused = device_.device.is_cpu() && !options_.tensorUpdates;
        active_[setup.run] = {
            std::make_unique<Trainer>(setup, info, data, device_.device, fused, uploads_[setup.run], send_),
            threads};
        uploads_.erase(setup.run);
    }

    void advance(RunId id, const ActiveRun& run) {
        useThreads(run.threads);
        const FlushingDenormals flushing;
        if (run.trainer->advance()) {
            active_.erase(id);
        }
    }

    static void steer(ActiveRun& run, const request::Table& table) { run.trainer->addTable(table); }
    static void steer(ActiveRun& run, const request::Pause& pause) { run.paused = pause.paused; }
    void steer(ActiveRun& run, const request::Cancel& cancel) {
        run.trainer->end(RunStatus::Stopped);
        active_.erase(cancel.run);
    }

    /// The last data set stays loaded. A run shares its tensors, so it keeps them when another is loaded.
    const Dataset& dataset(const Spec& data, const DataInfo& info) {
        if (loadedRows_ != rowsOf(data)) {
            loaded_ = loadDataset(data, info, device_.device);
            loadedRows_ = rowsOf(data);
        }
        return loaded_;
    }

    void useThreads(int threads) {
        if (std::exchange(threadsInUse_, threads) != threads) {
            at::set_num_threads(threads);
        }
    }

    EngineOptions options_;
    SendEvent send_;
    DeviceChoice device_;
    int cores_;
    int threadsInUse_ = 0;
    std::optional<Spec> loadedRows_;
    Dataset loaded_;
    std::map<RunId, ActiveRun> active_;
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
