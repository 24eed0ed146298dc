#include "ui/lab/lab.h"

#include "ui/qt_text.h"

namespace lrlab::ui {
namespace {

using namespace std::chrono_literals;

/// Each run holds its final weights in memory, for another to start from.
constexpr double mostWeightsKept = 2e7;

} // namespace

RunOptions Lab::optionsFor(const Plan& plan) {
    return {.fetchWeights = parameterCount(plan.taskInfo.model.parameters) <= mostWeightsKept,
            .sampleGroups = true};
}

bool comparable(const Project& a, const Project& b) {
    return a.data && b.data ? rowsOf(*a.data) == rowsOf(*b.data) : !a.data && !b.data;
}

Lab::Lab(QStringList engineCommand, QString device, QObject* parent)
    : QObject(parent), command_(std::move(engineCommand)), device_(std::move(device)),
      engine_([this](const Event& event) { receive(event); }), retrainer_(sender(), optionsFor) {
    connect(&engine_, &EngineProcess::lost, this, &Lab::engineLost);
    frame_.setSingleShot(true);
    frame_.setTimerType(Qt::PreciseTimer);
    sinceFrame_.start();
    connect(&frame_, &QTimer::timeout, this, [this] {
        sinceFrame_.start();
        emit updated();
    });
    overdue_.setSingleShot(true);
    overdue_.setInterval(1500ms);
    connect(&overdue_, &QTimer::timeout, this, [this] {
        if (current() && !current()->run->done()) {
            runs_.front().expectedSeconds.reset();
            announce();
        }
    });
    stopDeadline_.setSingleShot(true);
    stopDeadline_.setInterval(5s);
    connect(&stopDeadline_, &QTimer::timeout, this, [this] {
        if (active()) {
            engine_.abandon(tr("did not answer Stop within 5 seconds, so it was ended"));
        }
    });
}

SendRequest Lab::sender() {
    return [this](const Request& request) { engine_.send(request); };
}

void Lab::train(const PlanPtr& plan, const QString& title, const PlanPtr& design) {
    trainableTask(*plan);
    if (current() && current()->keepsRun) {
        keepCurrent();
    }
    startEngine();
    RunEntry entry{{retrainer_.trainAfresh(plan), design ? design : plan},
                   {.title = title.toStdString()},
                   current() ? current()->number : ++runsStarted_};
    if (current()) {
        current()->run->discard();
        runs_.erase(runs_.begin());
    }
    for (const RunEntry& earlier : runs_) {
        if (!earlier.queued) {
            earlier.run->stop();
        }
    }
    // An example's or a trial's run is not for edits to steer.
    retrainer_.setRun(title.isEmpty() ? entry.run : nullptr);
    runs_.insert(runs_.begin(), std::move(entry));
    hideUnlike(runs_.front());
    setDesign(design_ ? design_ : plan);
    emit runsChanged();
    begin(*runs_.front().run);
}

void Lab::begin(Experiment& experiment) {
    latest_ = dynamic_cast<Run*>(&experiment) ? nullptr : &experiment;
    stopDeadline_.stop();
    startEngine();
    if (hello_) {
        experiment.receive(*hello_);
    }
    experiment.start();
    emit updated();
}

void Lab::setPaused(bool paused) {
    for (Experiment* experiment : inProgress()) {
        experiment->setPaused(paused);
    }
    emit updated();
}

void Lab::stop() {
    retrainer_.stopFollowing();
    for (Experiment* experiment : inProgress()) {
        experiment->stop();
    }
    if (!stopDeadline_.isActive()) {
        stopDeadline_.start();
    }
    announce();
}

void Lab::setAside() {
    dropCurrent();
    while (!surveys_.empty()) {
        dropSurvey(surveys_.begin()->first);
    }
    stop();
    retrainer_.setRun(nullptr);
    finder_.reset();
    setFinding({});
    maps_.clear();
    forkPrefix_.reset();
    latest_ = nullptr;
    for (RunEntry& entry : runs_) {
        entry.visible = entry.visible && comparable(entry.run->plan()->project, design_->project);
    }
    emit runsChanged();
    emit updated();
}

void Lab::setDesign(const PlanPtr& design) {
    design_ = design;
    const auto found = std::ranges::find_if(runs_, [&](const RunEntry& entry) {
        return entry.current || entry.design->project == design->project;
    });
    if (const int number = found == runs_.end() ? 0 : found->number; number != runOfDesign_) {
        runOfDesign_ = number;
        emit runsChanged();
    }
}

std::vector<Experiment*> Lab::inProgress() const {
    std::vector<Experiment*> all;
    for (Experiment* own : std::initializer_list<Experiment*>{
             finder_.get(), maps_.empty() ? nullptr : maps_.back().get(), queue_.get()}) {
        if (own && !own->done()) {
            all.push_back(own);
        }
    }
    for (const RunEntry& entry : runs_) {
        if (!entry.run->done() && !entry.queued) {
            all.push_back(entry.run.get());
        }
    }
    for (const auto& [survey, run] : surveys_) {
        if (!run->done()) {
            all.push_back(run.get());
        }
    }
    return all;
}

const Experiment* Lab::active() const {
    const std::vector<Experiment*> all = inProgress();
    return all.empty() ? nullptr : all.front();
}

const Experiment* Lab::prolonged() const {
    for (const Experiment* experiment : inProgress()) {
        const bool brief = isSurvey(*experiment)
                               ? static_cast<const Run*>(experiment)->record().seconds < 0.8
                               : current() && experiment == current()->run.get() && current()->isBrief();
        if (!brief) {
            return experiment;
        }
    }
    return nullptr;
}

const Experiment* Lab::latest() const { return latest_ || runs_.empty() ? latest_ : runs_.front().run.get(); }

void Lab::startEngine() {
    if (!engine_.running()) {
        setDeviceWish(device_);
    }
}

void Lab::setDeviceWish(const QString& device) {
    if (current()) {
        current()->run->receive(event::Ended{current()->run->id(), RunStatus::Stopped});
    }
    for (const auto& [survey, run] : surveys_) {
        run->receive(event::Ended{run->id(), RunStatus::Stopped});
    }
    retrainer_.forgetEngine();
    device_ = device;
    hello_.reset();
    engine_.start(command_ + QStringList{"--device", device_});
    emit engineChanged();
}

void Lab::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        hello_ = *hello;
        retrainer_.setCanSteer(hello->can("hold"));
        emit engineChanged();
    } else if (const auto* said = std::get_if<event::Notice>(&event)) {
        emit notice(qt(said->message));
    }
    const bool wasBlank = current() && current()->run->record().steps() == current()->run->inheritedSteps();
    for (RunEntry& entry : runs_) {
        if (hello_ && !entry.run->done()) {
            entry.deviceName = hello_->deviceName;
        }
    }
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event);
        if (experiment->done()) {
            latest_ = dynamic_cast<Run*>(experiment) ? nullptr : experiment;
        }
        if (experiment == finder_.get()) {
            followFinder();
        }
        if (const event::Failed* failure = experiment->failure(); failure && experiment->done()) {
            emit problem(tr("Could not train: %1").arg(qt(failure->text())));
        }
    }
    retrainer_.update();
    followRetrainer();
    announce(std::holds_alternative<event::Ended>(event) ||
             (wasBlank && current() && &current()->drawn() == current()));
}

void Lab::announce(bool urgent) {
    const auto wait = urgent ? 0ms : std::max(0ms, 30ms - std::chrono::milliseconds(sinceFrame_.elapsed()));
    if (urgent || !frame_.isActive()) {
        frame_.start(wait);
    }
}

void Lab::engineLost(const QString& reason) {
    const QString what = tr("The engine %1.").arg(reason);
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event::Failed{.message = what.toStdString()});
    }
    retrainer_.stopFollowing();
    followRetrainer();
    followFinder();
    retrainer_.forgetEngine();
    // An engine that never said hello may have refused the device, and the next one would too.
    if (!hello_) {
        device_ = "auto";
    }
    hello_.reset();
    emit engineChanged();
    emit updated();
    emit problem(what + ' ' +
                 tr("Your design and the curves so far are kept, and Train starts a new engine."));
}

} // namespace lrlab::ui
