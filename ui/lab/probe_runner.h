#pragma once

#include "ui/lab/lab.h"

namespace lrlab::ui {

/// Keeps one kind of probe run in step with a plan that changes, without holding up the hand that changes it.
class ProbeRunner : public QObject {
    Q_OBJECT
public:
    ProbeRunner(Lab& lab, ProbeKind kind, QObject* parent = nullptr);

    /// A quick plan is probed by itself: a boundary even during a drag, the others after it. Null gives up.
    void follow(PlanPtr plan, bool dragging);
    /// Probes the plan that it follows now, however long that takes.
    void insist();

    bool hasPlan() const { return wanted_ != nullptr; }
    /// The run to draw, or null. Until a new one has enough to show, it is the last that had.
    const Run* shown() const;
    /// True when that is of the plan that it follows.
    bool isFresh() const { return shown() && isWanted(shown()->plan()); }
    /// A probe run is under way or about to be.
    bool busy() const { return (run_ && !run_->done()) || waiting_; }

signals:
    void changed();

private:
    bool isWanted(const PlanPtr& plan) const { return wanted_ && plan->project == wanted_->project; }
    void update();

    Lab& lab_;
    ProbeKind kind_;
    PlanPtr wanted_;
    RunPtr run_;
    RunPtr last_;
    /// `wanted_` is to be probed, and has not been begun.
    bool waiting_ = false;
    bool dragging_ = false;
    /// How far the run had come at the last `changed`.
    std::pair<Step, bool> told_;
};

} // namespace lrlab::ui
