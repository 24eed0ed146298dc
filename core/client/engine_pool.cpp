#include "core/client/engine_pool.h"

#include "core/base/overloaded.h"

#include <set>
#include <utility>

namespace lrlab {
namespace {

/// 0 for a start, which may be of several.
RunId runOf(const Request& request) {
    return std::visit(Overloaded{[](const request::Start&) -> RunId { return 0; },
                                 [](const auto& asked) { return asked.run; }},
                      request);
}

template <class... Types, class Variant> bool isAnyOf(const Variant& message) {
    return (std::holds_alternative<Types>(message) || ...);
}

} // namespace

std::string EnginePool::Member::place() const {
    return name.empty() ? hello->deviceName : cat(hello->deviceName, " (", name, ")");
}

EnginePool::MemberId EnginePool::add(std::string name, SendRequest send) {
    return members_.emplace_back(Member{++lastId_, std::move(name), std::move(send), {}}).id;
}

void EnginePool::remove(MemberId member) {
    std::erase_if(members_, [member](const Member& one) { return one.id == member; });
    regroup();
    for (const auto& [run, home] : std::map(homes_)) {
        if (home == member) {
            homes_.erase(run);
            events_.emplace_back(event::Moved{run});
        }
    }
}

void EnginePool::prefer(MemberId member) {
    const std::optional<MemberId> before = lead();
    std::ranges::stable_partition(members_, [member](const Member& one) { return one.id == member; });
    if (lead() != before) {
        regroup();
    }
}

const EnginePool::Member* EnginePool::find(MemberId member) const {
    const auto found = std::ranges::find(members_, member, &Member::id);
    return found == members_.end() ? nullptr : &*found;
}

std::optional<EnginePool::MemberId> EnginePool::lead() const {
    const auto ready =
        std::ranges::find_if(members_, [](const Member& one) { return one.hello.has_value(); });
    return ready == members_.end() ? std::nullopt : std::optional(ready->id);
}

const event::Hello* EnginePool::helloOf(MemberId member) const {
    const Member* found = find(member);
    return found && found->hello ? &*found->hello : nullptr;
}

std::string EnginePool::deviceOf(RunId run) const {
    const auto home = homes_.find(run);
    return home == homes_.end() ? std::string() : find(home->second)->place();
}

std::size_t EnginePool::busyCount() const {
    std::set<MemberId> busy;
    for (const auto& [run, home] : homes_) {
        busy.insert(home);
    }
    return busy.size();
}

const EnginePool::Member& EnginePool::roomiest() const {
    const auto loadWithOneMore = [this](const Member& member) {
        const auto runs = std::ranges::count(homes_, member.id, &decltype(homes_)::value_type::second);
        return member.hello ? static_cast<double>(runs + 1) / static_cast<double>(member.hello->runsAtOnce)
                            : std::numeric_limits<double>::infinity();
    };
    return *std::ranges::min_element(members_, {}, loadWithOneMore);
}

void EnginePool::send(Request request) {
    const RunId run = runOf(request);
    if (!lead()) {
        hold(std::move(request));
    } else if (auto* runs = std::get_if<request::Start>(&request)) {
        start(std::move(*runs));
    } else if (auto* piece = std::get_if<FilePiece>(&request)) {
        uploads_[run].push_back(std::move(*piece));
    } else {
        if (isAnyOf<request::Describe, request::Inspect>(request)) {
            homes_[run] = *lead();
        }
        if (const auto home = homes_.find(run); home != homes_.end()) {
            find(home->second)->send(std::move(request));
        }
    }
}

void EnginePool::start(request::Start start) {
    std::map<MemberId, request::Start> shares;
    for (RunSetup& run : start.runs) {
        const Member& home = run.sharesCores && run.resumesFrom == 0 ? roomiest() : *find(*lead());
        homes_[run.run] = home.id;
        if (auto upload = uploads_.extract(run.run)) {
            for (FilePiece& piece : upload.mapped()) {
                home.send(std::move(piece));
            }
        }
        shares[home.id].runs.push_back(std::move(run));
    }
    for (auto& [home, share] : shares) {
        find(home)->send(std::move(share));
    }
}

void EnginePool::hold(Request request) {
    const auto* cancel = std::get_if<request::Cancel>(&request);
    if (!cancel) {
        held_.push_back(std::move(request));
        return;
    }
    // Answered here, so that Stop does not cost an engine its place in a cluster's queue.
    std::erase_if(held_, [run = cancel->run](Request& one) {
        auto* start = std::get_if<request::Start>(&one);
        if (start) {
            std::erase_if(start->runs, [run](const RunSetup& setup) { return setup.run == run; });
        }
        return start ? start->runs.empty() : runOf(one) == run;
    });
    events_.emplace_back(event::Ended{cancel->run, RunStatus::Stopped});
}

void EnginePool::receive(MemberId member, Event event) {
    const auto from = std::ranges::find(members_, member, &Member::id);
    if (auto* hello = std::get_if<event::Hello>(&event)) {
        from->hello = std::move(*hello);
        regroup();
        return;
    }
    if (auto* failed = std::get_if<event::Failed>(&event); failed && !from->name.empty()) {
        failed->message += cat(" (on ", from->name, ")");
    }
    if (isAnyOf<event::Ended, event::Failed, event::Described, event::Inspected>(event)) {
        homes_.erase(runOf(event));
    }
    events_.push_back(std::move(event));
}

void EnginePool::regroup() {
    if (!lead()) {
        return;
    }
    const Member& first = *find(*lead());
    event::Hello all = *first.hello;
    all.deviceName = first.place();
    all.runsAtOnce = 0;
    double ready = 0;
    for (const Member& member : members_) {
        if (member.hello) {
            ++ready;
            all.runsAtOnce += member.hello->runsAtOnce;
            all.memory = std::min(all.memory, member.hello->memory);
            std::erase_if(all.capabilities, [&](const std::string& one) { return !member.hello->can(one); });
        }
    }
    // Runs are dealt without regard to size, so each engine counts as the smallest.
    all.memory *= ready;
    events_.emplace_back(std::move(all));
    for (Request& request : std::exchange(held_, {})) {
        send(std::move(request));
    }
}

std::optional<Event> EnginePool::next() {
    if (events_.empty()) {
        return std::nullopt;
    }
    Event event = std::move(events_.front());
    events_.pop_front();
    return event;
}

} // namespace lrlab
