#pragma once

#include "core/client/experiment.h"
#include "core/lab/lab_host.h"

namespace lrlab {

/// The foremost first.
enum class WorkKind : std::uint8_t { Description, RangeTest, Map, Tuning, Forks, Run, Probe };

struct Work {
    std::shared_ptr<Experiment> experiment;
    WorkKind kind = WorkKind::Run;
    /// True while it is too brief to pause or to show the progress of.
    std::function<bool()> isBrief = [] { return false; };
    /// Called after each event, and after it has been ended without one.
    std::function<void()> onNews = [] {};
};

/// The experiments in progress, which it hands the engines' events. It knows them only by their interface.
class WorkList {
public:
    explicit WorkList(LabHost& host) : host_(host) {}

    /// Tells it the engines' hello, and starts it.
    void begin(const Work& work);
    /// For one that has been started.
    void add(Work work);
    /// It gets no more events.
    void forget(const Experiment& experiment);

    void receive(const Event& event);
    void setPaused(bool paused);
    void stop();
    /// For engines that are about to be ended, and for ones that are gone.
    void abandon();
    void fail(const std::string& reason);

    /// The foremost, or null.
    const Experiment* active() const;
    /// The foremost that is not brief, or null.
    const Experiment* prolonged() const;
    /// Of one that is in progress.
    WorkKind kindOf(const Experiment& experiment) const;
    /// Of the search or the forks that began or ended last, or `Run` once that was a run.
    WorkKind latest() const { return latest_; }
    void setLatest(WorkKind kind) { latest_ = kind; }

    /// For all engines together. Empty while none is ready.
    const std::optional<event::Hello>& hello() const { return hello_; }
    void forgetHello() { hello_.reset(); }
    /// The share of its data that a run in progress has read, while it does.
    std::optional<double> loading() const;

private:
    /// A copy, since what an experiment does may change the list.
    std::vector<Work> inProgress() const;

    LabHost& host_;
    std::vector<Work> all_;
    WorkKind latest_ = WorkKind::Run;
    std::optional<event::Hello> hello_;
    event::Loading loading_;
};

} // namespace lrlab
