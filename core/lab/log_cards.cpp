#include "core/lab/log_cards.h"

#include <algorithm>

namespace lrlab {
namespace {

std::optional<Step> designEpochOf(const RunList& runs) {
    return runs.design() ? runs.design()->timeline.stepsPerEpoch : std::nullopt;
}

} // namespace

int addLog(RunList& runs, const LogPtr& log) {
    log->refresh(designEpochOf(runs));
    RunEntry entry{{log->result()}};
    entry.log = log;
    runs.add(std::move(entry));
    return cardOf(runs, *log)->number;
}

const RunEntry* cardOf(const RunList& runs, const LoggedRun& log) {
    const auto found =
        std::ranges::find_if(runs, [&](const RunEntry& entry) { return entry.log.get() == &log; });
    return found == runs.end() ? nullptr : &*found;
}

bool refreshLogs(RunList& runs) {
    bool changed = false;
    for (const RunEntry& entry : runs) {
        if (entry.log && (entry.log->refresh(designEpochOf(runs)) || entry.result != entry.log->result())) {
            RunEntry& card = runs.change(entry.number);
            card.firstResult = card.identity();
            card.result = card.log->result();
            changed = true;
        }
    }
    return changed;
}

} // namespace lrlab
