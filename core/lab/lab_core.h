#pragma once

#include "core/lab/forks.h"
#include "core/lab/live_run.h"
#include "core/lab/probe_list.h"
#include "core/lab/searches.h"
#include "core/lab/tunings.h"

namespace lrlab {

/// The lab's parts, and what concerns them all.
struct LabCore {
    explicit LabCore(LabHost& owner);
    LabCore(const LabCore&) = delete;
    LabCore& operator=(const LabCore&) = delete;

    /// May throw a ProtocolError.
    void receive(const Event& event);
    /// The engine that had the checkpoints no longer leads.
    void forgetEngine();
    /// The last engine is gone, and all in progress fails for that reason.
    void loseEngines(const std::string& reason);

    void stop();
    /// For when another project is opened: stops, drops the searches, the probe runs and the current run, and
    /// hides runs on other data.
    void setAside();

    LabHost& host;
    RunList runs{host};
    WorkList work{host};
    EngineAccess access{host, runs, work};
    LiveRun live{host, runs, work, access};
    Forks forks{runs, work, access, live.retrainer()};
    Searches searches{host, work, access, live.retrainer()};
    Tunings tunings{host, work, access};
    ProbeList probes{host, work, access};
};

} // namespace lrlab
