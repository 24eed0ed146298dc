#include "core/lab/probe_list.h"

namespace lrlab {

RunPtr ProbeList::start(ProbeKind kind, const PlanPtr& plan) {
    engines_.prepare(*plan);
    auto run = std::make_shared<Run>(plan, engines_.sender(), probeOptions(*plan, kind));
    drop(kind);
    runs_[kind] = run;
    work_.add({run, WorkKind::Probe, [run] { return run->record().seconds < briefSeconds; }});
    run->start();
    host_.notify(LabChange::Progress);
    return run;
}

void ProbeList::drop(ProbeKind kind) {
    if (const auto dropped = runs_.extract(kind)) {
        dropped.mapped()->abandon();
        host_.notify(LabChange::Progress);
    }
}

void ProbeList::clear() {
    while (!runs_.empty()) {
        drop(runs_.begin()->first);
    }
}

} // namespace lrlab
