#pragma once

#include "core/base/input_error.h"
#include "core/engine/loading/data_reader.h"

#include <list>

namespace lrlab {

/// A run that has all that it needs to start.
struct ReadyRun {
    RunSetup setup;
    TaskInfo info;
    std::optional<Dataset> data;
    /// What was asked of it while it waited, in order.
    std::vector<Request> held;
};

/// Where runs and questions wait for their data while the engine goes on. It tells them how far the reading
/// is, and answers the questions. With built-in data or none, they pass straight through.
class PendingRequests {
public:
    struct Exits {
        SendEvent send;
        /// Takes the runs of one request, less those that failed or were cancelled.
        std::function<void(const std::vector<ReadyRun>&)> start;
        /// Ends the run or question with the exception being handled, and drops it.
        std::function<void(RunId)> fail;
    };

    /// `reader` must outlive it. A run that needs more than `memory` bytes is refused.
    PendingRequests(DataReader& reader, double memory, Exits exits)
        : reader_(reader), memory_(memory), exits_(std::move(exits)) {}

    void admit(const request::Describe& asked);
    void admit(const request::Inspect& asked);
    void admit(const request::Start& asked);

    bool has(RunId run) const;
    /// Keeps a request for one that waits. Returns false for a cancel that the caller is to answer now.
    bool hold(RunId run, const Request& request);
    void drop(RunId run);

    /// Lets out those whose data has come, after sleeping up to `patience` for it. Returns false when nothing
    /// was waiting or being read.
    bool attend(Clock::duration patience);

private:
    using Purpose = std::variant<request::Describe, request::Inspect, ReadyRun>;

    struct Waiter {
        RunId run;
        /// The same for the runs of one request.
        std::int64_t party;
        Purpose purpose;
        /// Null when it needs no more.
        ReadingPtr reading;
        Clock::time_point lastTold = Clock::now();
        double shareTold = 0;
        /// The share that it had been told when its present reading began.
        double shareBefore = 0;
    };

    void enter(RunId run, Purpose purpose, const std::optional<Spec>& data);
    /// Ends the request that `enter` was called for.
    void closeParty();
    /// Answers it, prepares its run or begins its next reading. `inspection` is null unless the data is the
    /// user's own.
    void serve(Waiter& waiter, const std::shared_ptr<const Inspection>& inspection);
    void follow(Waiter& waiter);
    /// While the error is being handled.
    void refuse(const Waiter& waiter, const InputError& error);
    void tellProgress(Waiter& waiter) const;
    void startWholeParties();

    DataReader& reader_;
    double memory_;
    Exits exits_;
    std::list<Waiter> waiters_;
    std::int64_t party_ = 0;
};

} // namespace lrlab
