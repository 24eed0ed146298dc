#include "core/tables/csv.h"
#include "core/base/long_work.h"
#include "core/export/draft.h"
#include "core/export/template.h"

#include <ostream>

namespace lrlab {
namespace csv_target {

void write(const Plan& plan, std::ostream& out) {
    Strings names;
    for (const GroupPlan& group : plan.groups) {
        names.push_back(csvText(group.name));
    }
    out << "step,group";
    for (const Channel channel : allChannels) {
        out << ',' << channelName(channel);
    }
    out << '\n';
    std::string row;
    LongWork work("writing the table");
    for (Step step = 0; step < plan.timeline.steps && out; ++step) {
        if (constexpr Step betweenLooks = 256; step % betweenLooks == 0) {
            work.reach(step, plan.timeline.steps);
        }
        for (std::size_t group = 0; group < names.size(); ++group) {
            row.assign(std::to_string(step)).append(",").append(names[group]);
            for (const Channel channel : allChannels) {
                const auto value = plan.value(group, channel, step);
                row.append(",").append(value ? exact(*value) : "");
            }
            out << row.append("\n");
        }
    }
}

Strings omissions(const Draft& draft) {
    Strings notes;
    if (draft.accumulate() > 1) {
        notes.push_back(
            cat("the table does not show that a step accumulates ", draft.accumulate(), " batches"));
    }
    if (const auto norm = draft.clipNorm()) {
        notes.push_back(cat("the table does not show that gradients are clipped to a norm of ", *norm));
    }
    if (draft.sparesNorms()) {
        notes.emplace_back("the table does not show that biases and norms get no decay");
    }
    for (const GroupPlan& group : draft.plan.groups) {
        const std::string opening = cat("the table does not show that group ", quote(group.name));
        for (const Stage& stage : group.stages) {
            if (stage.from > 0) {
                notes.push_back(cat(opening, " switches to ", stage.kind().name, " at step ", stage.from));
            }
            if (const Step interval = stage.optimizer.whole("interval"); interval > 1) {
                notes.push_back(cat(opening, " is updated once in ", interval, " steps"));
            }
        }
        if (group.thawsAt > 0) {
            notes.push_back(cat("group ", quote(group.name), " has the rate 0 while it is frozen"));
        }
    }
    return notes;
}

Export prepare(Draft& draft) {
    const auto plan = std::make_shared<const Plan>(draft.plan);
    return {"schedule.csv", fillTemplate("csv_loader"), omissions(draft),
            [plan](std::ostream& out) { write(*plan, out); }};
}

} // namespace csv_target

const ExportTarget& csvTarget() {
    using namespace csv_target;
    static const ExportTarget target{
        {.name = "csv",
         .label = "CSV table",
         .help = "A row for each step and group, with the value of each channel."},
        prepare,
        {}};
    return target;
}

} // namespace lrlab
