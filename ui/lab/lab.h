#pragma once

#include "core/lab/lab_core.h"
#include "ui/lab/engines.h"
#include "ui/lab/forecaster.h"

#include <QElapsedTimer>
#include <QTimer>

namespace lrlab::ui {

/// The core's lab on the window's engines, with its changes as signals and its deadlines as timers.
class Lab : public QObject, private LabHost {
    Q_OBJECT
public:
    /// `engineCommand` starts an engine, and takes `--device`.
    Lab(QStringList engineCommand, QString device, QObject* parent = nullptr);

    RunList& runs() { return core_.runs; }
    const RunList& runs() const { return core_.runs; }
    WorkList& work() { return core_.work; }
    const WorkList& work() const { return core_.work; }
    Searches& searches() { return core_.searches; }
    const Searches& searches() const { return core_.searches; }
    Tunings& tunings() { return core_.tunings; }
    const Tunings& tunings() const { return core_.tunings; }
    Forks& forks() { return core_.forks; }
    const Forks& forks() const { return core_.forks; }
    LiveRun& live() { return core_.live; }
    ProbeList& probes() { return core_.probes; }
    EngineAccess& access() { return core_.access; }
    const EngineAccess& access() const { return core_.access; }
    Forecaster& forecaster() { return forecaster_; }
    const Forecaster& forecaster() const { return forecaster_; }
    Engines& engines() { return engines_; }
    const Engines& engines() const { return engines_; }

    /// As the core's, and engines that do not answer in time are ended.
    void stop();
    /// Stops, and waits for the runs' last steps and checkpoints.
    void stopAndWait();
    void setAside();

    /// True while an `updated` is yet to be sent.
    bool hasNews() const { return frame_.isActive(); }

signals:
    /// Experiments have news. However fast it comes, this is sent at most once a frame.
    void updated();
    /// A run was added or removed, or its card was edited.
    void runsChanged();
    /// The range of good values came, went or moved.
    void findingChanged();
    void engineChanged();
    void problem(const QString& message);
    void notice(const QString& message);
    /// The user's script raised an exception.
    void traced(const QString& traceback);

private:
    void send(Request request) override { engines_.send(std::move(request)); }
    void startEngines() override { engines_.start(); }
    void resetEngines(EngineScript script) override { engines_.reset(std::move(script)); }
    const EngineScript& script() const override { return engines_.script(); }
    std::string deviceOf(RunId run) const override { return engines_.pool().deviceOf(run); }
    void notify(LabChange change) override;
    void reportFailure(const event::Failed& failure) override;

    void receive(const Event& event);
    void engineLost(const QString& what, bool wasLast);
    void awaitStop();

    Engines engines_;
    LabCore core_{*this};
    Forecaster forecaster_{core_.runs};
    QTimer frame_;
    QElapsedTimer sinceFrame_;
    /// Runs out when a current run that was expected to be brief is not.
    QTimer overdue_;
    QTimer stopDeadline_;
};

} // namespace lrlab::ui
