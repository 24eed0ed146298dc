#include "core/engine/device_scheduler.h"
#include "core/engine/tensors/tensor_steps.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

/// True for runs that will be of one shape whenever they are at the same step.
bool areAlike(const RunSetup& a, const RunSetup& b) {
    Task reseeded = b.task;
    reseeded.seed = a.task.seed;
    return a.task == reseeded &&
           std::ranges::equal(a.groups, b.groups, [](const GroupSetup& one, const GroupSetup& other) {
               return one.parameters == other.parameters && one.stages == other.stages &&
                      one.thawsAt == other.thawsAt;
           });
}

class TensorScheduler final : public DeviceScheduler {
public:
    TensorScheduler(const EngineOptions& options, Recorder recorder, SendEvent send)
        : stacks_(options.stepping != Stepping::Autograd), send_(std::move(send)) {
        if (recorder) {
            recorder_ = [this, record = std::move(recorder)](const auto& work) {
                return tryToRecord(record, work);
            };
        }
    }

    void add(const Trainers& runs) override {
        for (Trainers left = runs; !left.empty();) {
            const RunState& lead = left.front()->runState();
            constexpr double mostWeights = 5e7;
            const double most = std::max(1.0, mostWeights / parameterCount(lead.info.model.parameters));
            Trainers cohort;
            std::erase_if(left, [&](Trainer* run) {
                const bool joins = static_cast<double>(cohort.size() + 1) <= most &&
                                   areAlike(lead.setup, run->runState().setup);
                if (joins) {
                    cohort.push_back(run);
                }
                return joins;
            });
            for (const Trainer* run : cohort) {
                seats_[run->id()] = {.cohort = lead.setup.run, .cohortSize = std::ssize(cohort)};
            }
        }
    }

    void remove(RunId run) override { seats_.erase(run); }
    void makeRoom() override {
        std::erase_if(recent_, [](const StackPtr& stack) { return stack.use_count() == 1; });
    }
    int runsAtOnce() const override { return stacks_ ? 32 : 1; }
    bool stacks() const override { return stacks_; }

    void work(const Trainers& ready) override {
        Trainers left = ready;
        // A stack's runs wait for each other's validations, so that they go on together.
        std::set<RunId> held;
        for (Trainer* run : ready) {
            if (run->isValidating()) {
                held.insert(seatOf(*run).cohort);
                validate(*run);
            }
        }
        std::erase_if(left, [&](const Trainer* run) { return held.contains(seatOf(*run).cohort); });
        while (!left.empty()) {
            Trainers together{left.front()};
            try {
                const std::optional<StackShape> shape = beginBlock(*left.front());
                for (Trainer* run : std::span(left).subspan(1)) {
                    if (shape && seatOf(*run).cohort == seatOf(*left.front()).cohort &&
                        beginBlock(*run) == shape) {
                        together.push_back(run);
                    }
                }
                advance(together, shape ? stackFor(*shape, together) : soloFor(*left.front()));
            } catch (const std::exception&) {
                for (Trainer* run : together) {
                    std::erase(recent_, std::exchange(seatOf(*run).stack, nullptr));
                    if (!run->ended()) {
                        run->fail();
                    }
                }
                // Memory may be what was lacking.
                makeRoom();
            }
            std::erase_if(left, [&](Trainer* run) { return std::ranges::count(together, run) > 0; });
        }
    }

private:
    struct Stack {
        StackShape shape;
        std::int64_t rows;
        TensorSteps steps;
    };
    using StackPtr = std::shared_ptr<Stack>;
    struct Seat {
        /// Runs that started together and alike share a stack. Its size stays as they end, since the order of
        /// a batched product's sums may depend on it.
        RunId cohort = 0;
        std::int64_t cohortSize = 1;
        StackPtr stack;
        std::unique_ptr<TensorSteps> solo;
        Step soloUntil = 0;
    };

    Seat& seatOf(const Trainer& run) { return seats_.at(run.id()); }

    std::optional<StackShape> beginBlock(const Trainer& trainer) const {
        RunState& run = trainer.runState();
        run.updater.beginAt(run.step);
        return stacks_ ? stackShapeOf(run) : std::nullopt;
    }

    TensorSteps& soloFor(const Trainer& trainer) {
        Seat& seat = seatOf(trainer);
        RunState& run = trainer.runState();
        if (run.step >= seat.soloUntil) {
            seat.stack.reset();
            seat.solo.reset();
            makeRoom();
            seat.solo = std::make_unique<TensorSteps>(makeSoloModel(run), run, recorder_);
            seat.soloUntil = run.updater.nextChange(run.step);
        }
        return *seat.solo;
    }

    /// A stack outlives its runs, so that the next design of the same shape need not be recorded again. It
    /// goes when another is made, since graphs share their memory, and that is freed only with the last of
    /// them.
    TensorSteps& stackFor(const StackShape& shape, const Trainers& runs) {
        Seat& lead = seatOf(*runs.front());
        const auto found = std::ranges::find_if(recent_, [&](const StackPtr& stack) {
            return stack->rows == lead.cohortSize && stack->shape == shape &&
                   (stack == lead.stack || !stack->steps.failedToRecord());
        });
        StackPtr stack = found == recent_.end() ? nullptr : *found;
        for (const Trainer* run : runs) {
            seatOf(*run).solo.reset();
            seatOf(*run).stack.reset();
        }
        if (!stack) {
            makeRoom();
            const RunState& like = runs.front()->runState();
            stack = recent_.emplace_back(std::make_shared<Stack>(
                Stack{shape, lead.cohortSize, {makeStackModel(like, lead.cohortSize), like, recorder_}}));
        }
        for (const Trainer* run : runs) {
            seatOf(*run).stack = stack;
        }
        return stack->steps;
    }

    static void advance(const Trainers& trainers, TensorSteps& steps) {
        const auto start = Clock::now();
        RunStates runs;
        Step most = never;
        for (const Trainer* trainer : trainers) {
            runs.push_back(&trainer->runState());
            most = std::min(most, trainer->mostSteps());
        }
        // A stack pays for each block with a copy of every run, in and out.
        std::vector<Block> blocks = steps.take(runs, most, (runs.size() > 1 ? 8 : 2) * roundTime);
        const double seconds = secondsSince(start);
        for (std::size_t i = 0; i < runs.size(); ++i) {
            trainers[i]->report(std::move(blocks[i]), seconds);
        }
    }

    static void validate(Trainer& run) try {
        run.validate(Clock::now() + 2 * roundTime,
                     [&](ScoreSums& sums) { run.runState().objective->addScores(sums); });
    } catch (const std::exception&) {
        run.fail();
    }

    std::function<void()> tryToRecord(const Recorder& record, const std::function<void()>& work) {
        try {
            std::function<void()> play = record(work);
            lastFailure_.clear();
            return play;
        } catch (const std::exception&) {
            const std::string whole = engineFailure(0, "the card").message;
            const std::string reason = whole.substr(0, whole.find('\n'));
            // Each run tries again, and one notice does for them all.
            if (std::exchange(lastFailure_, reason) != reason) {
                send_(event::Notice{cat("Steps could not be captured in a CUDA graph, so this run goes on "
                                        "without one, more slowly: ",
                                        reason)});
            }
            return nullptr;
        }
    }

    bool stacks_;
    SendEvent send_;
    Recorder recorder_;
    std::string lastFailure_;
    std::map<RunId, Seat> seats_;
    std::vector<StackPtr> recent_;
};

} // namespace

std::unique_ptr<DeviceScheduler> makeTensorScheduler(const EngineOptions& options, Recorder recorder,
                                                     SendEvent send) {
    return std::make_unique<TensorScheduler>(options, std::move(recorder), std::move(send));
}

} // namespace lrlab
