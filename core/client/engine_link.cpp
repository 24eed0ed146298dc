#include "core/client/engine_link.h"

#include <algorithm>

namespace lrlab {

std::vector<RunRecord> trainTogether(const std::vector<PlanPtr>& plans, EngineLink& link,
                                     const RunOptions& options,
                                     const std::function<void(const Event&)>& onEvent) {
    std::vector<std::unique_ptr<Run>> owned;
    std::vector<Run*> runs;
    runs.reserve(plans.size());
    for (const PlanPtr& plan : plans) {
        runs.push_back(owned.emplace_back(std::make_unique<Run>(plan, link.sender(), options)).get());
    }
    Run::startTogether(runs);
    while (!std::ranges::all_of(runs, &Run::done)) {
        if (const std::optional<Event> event = link.receive()) {
            std::ranges::for_each(runs, [&](Run* run) { run->receive(*event); });
            if (onEvent) {
                onEvent(*event);
            }
        }
    }
    std::vector<RunRecord> records;
    for (const Run* run : runs) {
        if (run->failure()) {
            rethrow(*run->failure());
        }
        records.push_back(run->record());
    }
    return records;
}

} // namespace lrlab
