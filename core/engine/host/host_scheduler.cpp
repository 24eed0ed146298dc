#include "core/engine/device_scheduler.h"
#include "core/engine/host/host_steps.h"
#include "core/engine/host/threads.h"

#include <ATen/Parallel.h>

#include <algorithm>
#include <atomic>

namespace lrlab {
namespace {

/// Keeps a message small.
constexpr Step longestBlock = 16'384;

/// In a small step, waking other threads costs what they would save.
bool gainsFromThreads(const RunState& run) {
    const double work = 100 * run.info.model.activations + 6 * parameterCount(run.info.model.parameters);
    return run.order && work * static_cast<double>(run.order->batchRows()) > 3e8;
}

class HostScheduler final : public DeviceScheduler {
public:
    explicit HostScheduler(const EngineOptions& options)
        : cores_(options.threads), byAutograd_(options.stepping == Stepping::Autograd) {}

    void add(const Trainers& runs) override {
        for (const Trainer* run : runs) {
            // Fixed for the run's life, since the order of its sums depends on it.
            const bool alone = runs.size() == 1 && !run->runState().setup.sharesCores;
            seats_[run->id()].threads = alone && gainsFromThreads(run->runState()) ? cores_ : 1;
        }
    }

    void remove(RunId run) override { seats_.erase(run); }
    int runsAtOnce() const override { return cores_; }
    bool stacks() const override { return false; }

    void work(const Trainers& ready) override {
        Trainers queue = ready;
        std::ranges::stable_sort(queue, {},
                                 [&](const Trainer* run) { return seats_.at(run->id()).lastRound; });
        ++round_;
        const int threads = seats_.at(queue.front()->id()).threads;
        std::erase_if(queue, [&](const Trainer* run) { return seats_.at(run->id()).threads != threads; });
        if (at::get_num_threads() != threads) {
            at::set_num_threads(threads);
        }
        const int runsAtOnce =
            threads > 1 ? 1 : static_cast<int>(std::min<std::size_t>(cores_, queue.size()));
        // With runs waiting, a longer turn spares the cache, and the cores wait less for each other.
        const auto deadline = Clock::now() + (std::ssize(queue) > runsAtOnce ? 5 : 1) * roundTime;
        std::atomic<std::size_t> next = 0;
        onThreads(runsAtOnce, [&](int) {
            if (runsAtOnce > 1) {
                at::init_num_threads();
            }
            const FlushingDenormals flushing;
            for (std::size_t i = next++; i < queue.size();
                 i = Clock::now() < deadline ? next++ : queue.size()) {
                advance(*queue[i], deadline);
            }
        });
    }

private:
    struct Seat {
        int threads = 1;
        std::int64_t lastRound = 0;
        std::optional<HostSteps> steps;
    };

    void advance(Trainer& run, Clock::time_point deadline) {
        Seat& seat = seats_.at(run.id());
        seat.lastRound = round_;
        try {
            do {
                const auto start = Clock::now();
                if (!seat.steps) {
                    seat.steps.emplace(run.runState(), seat.threads, byAutograd_);
                }
                if (run.isValidating()) {
                    run.validate(deadline, [&](ScoreSums& sums) { seat.steps->addScores(sums); });
                    continue;
                }
                Block block = seat.steps->take(std::min(run.mostSteps(), longestBlock), deadline);
                run.report(std::move(block), secondsSince(start));
            } while (run.canAdvance() && Clock::now() < deadline);
        } catch (const std::exception&) {
            run.fail();
        }
    }

    int cores_;
    bool byAutograd_;
    std::int64_t round_ = 0;
    std::map<RunId, Seat> seats_;
};

} // namespace

std::unique_ptr<DeviceScheduler> makeHostScheduler(const EngineOptions& options) {
    return std::make_unique<HostScheduler>(options);
}

} // namespace lrlab
