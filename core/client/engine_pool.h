#pragma once

#include "core/protocol/messages.h"

#include <deque>

namespace lrlab {

/// Several engines that behave as one. Runs that are one of many go where there is room, and the rest to the
/// lead. Requests wait here until some engine has said hello. It never waits and never calls back: its owner
/// hands it the engines' events and takes its own from `next`.
class EnginePool {
public:
    using MemberId = int;

    /// `name` tells it from the others in messages; it is empty for this computer.
    MemberId add(std::string name, SendRequest send);
    /// Its unfinished runs get `Moved`, and start again on those that remain.
    void remove(MemberId member);
    /// Makes it the lead whenever it is ready. Otherwise the first that is ready leads.
    void prefer(MemberId member);

    void send(Request request);
    void receive(MemberId member, Event event);
    /// A hello that speaks for all comes whenever an engine joins or leaves.
    std::optional<Event> next();
    bool hasEvents() const { return !events_.empty(); }

    bool empty() const { return members_.empty(); }
    /// Empty while no engine is ready. Only the lead keeps checkpoints.
    std::optional<MemberId> lead() const;
    /// Null while it waits.
    const event::Hello* helloOf(MemberId member) const;
    /// Such as `CPU (box)`; empty for a run that no engine has.
    std::string deviceOf(RunId run) const;
    /// The engines that have some run now.
    std::size_t busyCount() const;

private:
    struct Member {
        MemberId id = 0;
        std::string name;
        SendRequest send;
        std::optional<event::Hello> hello;

        std::string place() const;
    };

    const Member* find(MemberId member) const;
    const Member& roomiest() const;
    void start(request::Start start);
    void hold(Request request);
    void regroup();

    std::vector<Member> members_;
    MemberId lastId_ = 0;
    std::map<RunId, MemberId> homes_;
    /// A checkpoint comes before its run's start, which decides where it goes.
    std::map<RunId, std::vector<FilePiece>> uploads_;
    std::vector<Request> held_;
    std::deque<Event> events_;
};

} // namespace lrlab
