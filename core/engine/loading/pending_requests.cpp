#include "core/engine/loading/pending_requests.h"

#include "core/base/input_error.h"
#include "core/data/edition.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/project/own_task.h"
#include "core/protocol/run_memory.h"

#include <set>

namespace lrlab {
namespace {

constexpr std::chrono::milliseconds betweenReports{100};
/// Time enough to see that files have not changed, so that a run on loaded data need not wait out a round.
constexpr std::chrono::milliseconds briefWait{2};

TaskInfo describeWith(const Task& task, const std::shared_ptr<const Inspection>& inspection) {
    return describeTask(task, inspection && !isScript(task.model)
                                  ? std::optional(Description{inspection->info})
                                  : std::nullopt);
}

} // namespace

void PendingRequests::admit(const request::Describe& asked) {
    enter(asked.run, asked, asked.task.data);
    closeParty();
}

void PendingRequests::admit(const request::Inspect& asked) {
    enter(asked.run, asked, asked.data);
    closeParty();
}

void PendingRequests::admit(const request::Start& asked) {
    for (const RunSetup& setup : asked.runs) {
        enter(setup.run, ReadyRun{setup, {}, {}, {}}, setup.task.data);
    }
    closeParty();
}

void PendingRequests::enter(RunId run, Purpose purpose, const std::optional<Spec>& data) {
    try {
        if (has(run)) {
            throw InputError("run", cat("run ", run, " was started twice"));
        }
        Waiter& waiter = waiters_.emplace_back(Waiter{run, party_, std::move(purpose), nullptr});
        if (data && dataSource(*data).isOwn()) {
            waiter.reading = reader_.inspect(*data);
        } else {
            serve(waiter, nullptr);
        }
    } catch (const std::exception&) {
        exits_.fail(run);
    }
}

void PendingRequests::closeParty() {
    const bool reads = std::ranges::any_of(
        waiters_, [&](const Waiter& waiter) { return waiter.party == party_ && waiter.reading; });
    ++party_;
    attend(reads ? briefWait : Clock::duration::zero());
}

void PendingRequests::serve(Waiter& waiter, const std::shared_ptr<const Inspection>& inspection) {
    if (auto* run = std::get_if<ReadyRun>(&waiter.purpose)) {
        const std::optional<Spec>& data = run->setup.task.data;
        if (inspection && hasChanged(run->setup.task.edition, inspection->info.edition)) {
            throw InputError("data", cat(fileNameOf(*data), " has changed since it was read"));
        }
        run->info = describeWith(run->setup.task, inspection);
        requireMemory(run->setup, run->info, memory_);
        if (inspection) {
            waiter.reading = reader_.load(*data, inspection);
            waiter.shareBefore = waiter.shareTold;
        } else if (data) {
            run->data = reader_.loadNow(*data, run->info.data);
        }
        return;
    }
    if (const auto* asked = std::get_if<request::Describe>(&waiter.purpose)) {
        const TaskInfo info = describeWith(asked->task, inspection);
        exits_.send(event::Described{waiter.run, {info.data, info.model.parameters}});
    } else if (inspection) {
        exits_.send(event::Inspected{waiter.run, inspection});
    } else {
        throw InputError("data.source", cat(std::get<request::Inspect>(waiter.purpose).data.kind().name,
                                            " is built in, so it has no files to inspect"));
    }
    drop(waiter.run);
}

bool PendingRequests::has(RunId run) const { return std::ranges::count(waiters_, run, &Waiter::run) > 0; }

bool PendingRequests::hold(RunId run, const Request& request) {
    auto* ready = std::get_if<ReadyRun>(&std::ranges::find(waiters_, run, &Waiter::run)->purpose);
    if (const auto* cancel = std::get_if<request::Cancel>(&request)) {
        // A run that is stopped before it was given any step was started for its files, as by --stop-at 0.
        const bool wantsFiles = ready && cancel->sendFiles && ready->held.empty() &&
                                (ready->setup.sendWeights || ready->setup.sendCheckpoint);
        if (!wantsFiles) {
            return false;
        }
    }
    if (ready) {
        ready->held.push_back(request);
    }
    return true;
}

void PendingRequests::drop(RunId run) {
    waiters_.remove_if([run](const Waiter& waiter) { return waiter.run == run; });
}

bool PendingRequests::attend(Clock::duration patience) {
    if (waiters_.empty() && !reader_.busy()) {
        return false;
    }
    reader_.tend(patience);
    for (auto next = waiters_.begin(); next != waiters_.end();) {
        // It may leave the list.
        Waiter& waiter = *next++;
        const RunId run = waiter.run;
        try {
            follow(waiter);
        } catch (const InputError& error) {
            refuse(waiter, error);
        } catch (const std::exception&) {
            exits_.fail(run);
        }
    }
    startWholeParties();
    return true;
}

void PendingRequests::refuse(const Waiter& waiter, const InputError& error) {
    const RunId run = waiter.run;
    const auto* asked = std::get_if<request::Inspect>(&waiter.purpose);
    if (const auto preview = asked ? previewOf(asked->data, error.problem()) : nullptr) {
        exits_.send(event::Inspected{run, preview});
        drop(run);
    } else {
        exits_.fail(run);
    }
}

void PendingRequests::follow(Waiter& waiter) {
    auto* run = std::get_if<ReadyRun>(&waiter.purpose);
    if (waiter.reading && waiter.reading->done() && !waiter.reading->loads()) {
        serve(waiter, std::exchange(waiter.reading, nullptr)->inspection());
        if (!run) {
            return;
        }
    }
    if (waiter.reading && waiter.reading->done()) {
        run->data = std::exchange(waiter.reading, nullptr)->dataset();
    } else if (waiter.reading) {
        tellProgress(waiter);
    }
}

void PendingRequests::tellProgress(Waiter& waiter) const {
    if (Clock::now() - waiter.lastTold < betweenReports) {
        return;
    }
    // A run's files are read twice, unless they were inspected before.
    const bool firstOfTwo = std::holds_alternative<ReadyRun>(waiter.purpose) && !waiter.reading->loads();
    const double share = std::lerp(waiter.shareBefore, firstOfTwo ? 0.5 : 1, waiter.reading->share());
    waiter.shareTold = std::clamp(share, waiter.shareTold, 1.0);
    waiter.lastTold = Clock::now();
    exits_.send(event::Loading{waiter.run, waiter.shareTold});
}

void PendingRequests::startWholeParties() {
    std::set<std::int64_t> incomplete;
    for (const Waiter& waiter : waiters_) {
        if (waiter.reading) {
            incomplete.insert(waiter.party);
        }
    }
    const auto isFree = [&](const Waiter& waiter) { return !incomplete.contains(waiter.party); };
    std::map<std::int64_t, std::vector<ReadyRun>> parties;
    for (Waiter& waiter : waiters_) {
        if (isFree(waiter)) {
            parties[waiter.party].push_back(std::get<ReadyRun>(std::move(waiter.purpose)));
        }
    }
    waiters_.remove_if(isFree);
    for (const auto& [party, runs] : parties) {
        exits_.start(runs);
    }
}

} // namespace lrlab
