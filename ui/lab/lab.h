#pragma once

#include "core/experiments/rate_finder.h"
#include "ui/lab/engine_process.h"

#include <QTimer>

namespace lrlab::ui {

struct RunEntry {
    /// Counts from 1 and is never reused.
    int number = 0;
    std::unique_ptr<Run> run;
    /// The run's own plan, or the longer design that it is a trial of.
    PlanPtr design;
    /// In place of the one that is made from its schedule; usually empty.
    QString title;
    bool visible = true;
    QString deviceName;

    /// Where one of the run's steps lies in its design.
    Step designStep(Step step) const { return step * design->timeline.steps / run->plan()->timeline.steps; }
    Step runStep(Step designStep) const {
        return designStep * run->plan()->timeline.steps / design->timeline.steps;
    }
};

/// The engine and the experiments on it: the runs so far and the latest range test.
class Lab : public QObject {
    Q_OBJECT
public:
    /// `engineCommand` starts an engine, and takes `--device`.
    Lab(QStringList engineCommand, QString device, QObject* parent = nullptr);

    /// Starts a run, and stops the one in progress. Throws an InputError when the plan cannot be trained.
    /// `design` is what the run stands for, if that is not its plan.
    void train(const PlanPtr& plan, const QString& title = {}, const PlanPtr& design = {});
    /// Starts a range test, beside any run in progress. Throws an InputError as `RateFinder` does.
    void findRate(const PlanPtr& plan, const SweepOptions& options);
    void setPaused(bool paused);
    void stop();
    /// For when another project is opened: stops, drops the range test, and hides runs on other data.
    void setAside();
    /// Tells the lab which design is on screen.
    void setDesign(const PlanPtr& design);
    /// The number of that design's newest run; 0 when it has none.
    int runOfDesign() const { return runOfDesign_; }

    /// The range test or else the run, while one is in progress; else null.
    const Experiment* active() const;
    /// The one that started or ended last; null before the first.
    const Experiment* latest() const;

    /// The newest first.
    const std::vector<RunEntry>& runs() const { return runs_; }
    void setRunVisible(std::size_t index, bool visible);
    void removeRun(std::size_t index);

    const RateFinder* finder() const { return finder_.get(); }
    /// The design that the range test was made for.
    const PlanPtr& finderDesign() const { return finderDesign_; }

    void startEngine();
    /// As `--device` spells it. A new choice takes a new engine, so it is for when nothing is active.
    const QString& deviceWish() const { return device_; }
    void setDeviceWish(const QString& device);
    /// Empty until an engine has said hello, and after it is lost.
    const std::optional<event::Hello>& hello() const { return hello_; }
    const EngineProcess& engine() const { return engine_; }

signals:
    /// Experiments have news. However fast it comes, this is sent at most once a frame.
    void updated();
    /// A run was added, removed, shown or hidden.
    void runsChanged();
    void engineChanged();
    void problem(const QString& message);

private:
    void receive(const Event& event);
    void engineLost(const QString& reason);
    void begin(Experiment& experiment);
    std::vector<Experiment*> inProgress() const;
    SendRequest sender();

    QStringList command_;
    QString device_;
    EngineProcess engine_;
    std::optional<event::Hello> hello_;
    std::vector<RunEntry> runs_;
    int runsStarted_ = 0;
    PlanPtr design_;
    int runOfDesign_ = 0;
    std::unique_ptr<RateFinder> finder_;
    PlanPtr finderDesign_;
    bool finderIsLatest_ = false;
    QTimer frame_;
    QTimer stopDeadline_;
};

} // namespace lrlab::ui
