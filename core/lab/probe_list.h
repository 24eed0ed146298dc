#pragma once

#include "core/experiments/probe_runs.h"
#include "core/lab/engine_access.h"

namespace lrlab {

/// The probe runs, one of each kind at most. They get no cards.
class ProbeList {
public:
    ProbeList(LabHost& host, WorkList& work, EngineAccess& engines)
        : host_(host), work_(work), engines_(engines) {}

    /// In place of the last of its kind. Throws an InputError when the plan cannot be trained.
    RunPtr start(ProbeKind kind, const PlanPtr& plan);
    void drop(ProbeKind kind);
    void clear();

private:
    LabHost& host_;
    WorkList& work_;
    EngineAccess& engines_;
    std::map<ProbeKind, RunPtr> runs_;
};

} // namespace lrlab
