#include "core/client/command_link.h"

namespace lrlab {

std::optional<Event> CommandLink::receive() {
    if (std::optional<Event> event = nextEvent()) {
        return event;
    }
    waitForAny({this});
    exchangeBytes();
    return nextEvent();
}

std::optional<Event> CommandLink::nextEvent() {
    std::optional<Event> event = process_.nextEvent();
    if (const std::optional<std::string> loss = process_.loss(); loss && !event) {
        throw std::runtime_error(cat("the engine ", quote(command_), " ", *loss));
    }
    return event;
}

void CommandLink::waitForAny(const std::vector<const CommandLink*>& links) {
    constexpr int waitMilliseconds = 100;
    std::vector<pollfd> ends;
    for (const CommandLink* link : links) {
        std::ranges::copy(link->process_.awaited(), std::back_inserter(ends));
    }
    poll(ends.data(), ends.size(), waitMilliseconds);
}

} // namespace lrlab
