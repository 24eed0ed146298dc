#include "core/client/pool_link.h"

namespace lrlab {

PoolLink::PoolLink(const Strings& commands) {
    for (const std::string& command : commands) {
        auto link = std::make_unique<CommandLink>(command);
        const auto member = pool_.add(cat("engine ", links_.size() + 1), link->sender());
        links_[member] = std::move(link);
    }
}

std::optional<Event> PoolLink::receive() {
    if (pool_.hasEvents()) {
        return pool_.next();
    }
    std::vector<const CommandLink*> all;
    all.reserve(links_.size());
    for (const auto& [member, link] : links_) {
        all.push_back(link.get());
    }
    CommandLink::waitForAny(all);
    for (auto& [member, link] : links_) {
        try {
            link->exchangeBytes();
            while (std::optional<Event> event = link->nextEvent()) {
                pool_.receive(member, std::move(*event));
            }
        } catch (const std::runtime_error& error) {
            if (links_.size() == 1) {
                throw;
            }
            const EnginePool::MemberId lost = member;
            pool_.remove(lost);
            links_.erase(lost);
            return event::Notice{
                cat("engine ", lost, " is lost, and the others take its runs: ", error.what())};
        }
    }
    return pool_.next();
}

} // namespace lrlab
