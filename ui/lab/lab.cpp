#include "ui/lab/lab.h"

#include "ui/base/qt_text.h"
#include "ui/lab/saved_engines.h"

#include <QCoreApplication>

namespace lrlab::ui {

using namespace std::chrono_literals;

Lab::Lab(QStringList engineCommand, QString device, QObject* parent)
    : QObject(parent),
      engines_(std::move(engineCommand), std::move(device), [this](const Event& event) { receive(event); }) {
    connect(&engines_, &Engines::lost, this, &Lab::engineLost);
    connect(&engines_, &Engines::changed, this, &Lab::engineChanged);
    connect(&engines_, &Engines::leadReplaced, this, [this] {
        core_.forgetEngine();
        emit engineChanged();
    });
    connect(this, &Lab::runsChanged, &forecaster_, &Forecaster::follow);
    connect(this, &Lab::updated, &forecaster_, &Forecaster::follow);
    for (QTimer* timer : {&frame_, &overdue_, &stopDeadline_}) {
        timer->setSingleShot(true);
    }
    frame_.setTimerType(Qt::PreciseTimer);
    sinceFrame_.start();
    connect(&frame_, &QTimer::timeout, this, [this] {
        sinceFrame_.start();
        emit updated();
    });
    connect(&overdue_, &QTimer::timeout, this, [this] { core_.live.noteOverdue(); });
    connect(&stopDeadline_, &QTimer::timeout, this, [this] {
        if (core_.work.active()) {
            engines_.abandon(tr("did not answer Stop within %1 seconds, so it was ended")
                                 .arg(stopDeadline_.interval() / 1000));
        }
    });
}

void Lab::notify(LabChange change) {
    switch (change) {
    case LabChange::Runs: emit runsChanged(); break;
    case LabChange::Finding: emit findingChanged(); break;
    case LabChange::WorkBegun: stopDeadline_.stop(); break;
    case LabChange::CurrentRun: overdue_.start(1500ms); break;
    case LabChange::Progress:
        if (!frame_.isActive()) {
            frame_.start(std::max(0ms, 30ms - std::chrono::milliseconds(sinceFrame_.elapsed())));
        }
        break;
    case LabChange::Milestone: frame_.start(0ms); break;
    case LabChange::State: emit updated(); break;
    }
}

void Lab::reportFailure(const event::Failed& failure) {
    emit problem(tr("Could not train: %1").arg(qt(failure.text())));
}

void Lab::receive(const Event& event) {
    if (const auto* said = std::get_if<event::Notice>(&event)) {
        emit notice(qt(said->message));
    } else if (const auto* failed = std::get_if<event::Failed>(&event);
               failed && !failed->traceback.empty()) {
        emit traced(qt(failed->traceback));
    }
    core_.receive(event);
    if (std::holds_alternative<event::Hello>(event)) {
        emit engineChanged();
    }
}

void Lab::engineLost(const QString& what, bool wasLast) {
    if (wasLast) {
        core_.loseEngines(what.toStdString());
    }
    emit problem(what + ' ' +
                 (wasLast ? tr("Your design and the curves so far are kept, and Train starts a new engine.")
                          : tr("Its curves are kept, and its unfinished runs go to the others.")));
}

void Lab::stop() {
    core_.stop();
    awaitStop();
}

void Lab::stopAndWait() {
    stop();
    const auto isTraining = [](const RunEntry& entry) {
        return entry.isTrainingHere() && entry.result->steps() > 0;
    };
    // The deadline ends an engine that does not answer.
    while (std::ranges::any_of(runs(), isTraining) && stopDeadline_.isActive()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
    }
    emit updated();
}

void Lab::setAside() {
    // First, since whoever hears of the change may begin new work.
    awaitStop();
    core_.setAside();
}

void Lab::awaitStop() {
    if (!stopDeadline_.isActive()) {
        // A script's step may be slow, and an engine elsewhere may have taken hours to get.
        const bool plain =
            script().path.empty() && engineName(engines_.chosen()).empty() && engines_.sharers().isEmpty();
        stopDeadline_.start(plain ? 5s : 30s);
    }
}

} // namespace lrlab::ui
