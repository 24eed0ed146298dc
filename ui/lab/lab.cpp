#include "ui/lab/lab.h"

#include "ui/qt_text.h"

namespace lrlab::ui {
namespace {

using namespace std::chrono_literals;

/// As many as there are colours to tell them apart.
constexpr int mostRunsShown = 6;
/// Each run holds its final weights in memory, for another to start from.
constexpr double mostWeightsKept = 2e7;

/// Losses on different data mean different things.
bool comparable(const Project& a, const Project& b) {
    return a.data && b.data ? rowsOf(*a.data) == rowsOf(*b.data) : !a.data && !b.data;
}

} // namespace

Lab::Lab(QStringList engineCommand, QString device, QObject* parent)
    : QObject(parent), command_(std::move(engineCommand)), device_(std::move(device)),
      engine_([this](const Event& event) { receive(event); }) {
    connect(&engine_, &EngineProcess::lost, this, &Lab::engineLost);
    frame_.setSingleShot(true);
    frame_.setInterval(30ms);
    connect(&frame_, &QTimer::timeout, this, &Lab::updated);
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
    const RunOptions options{.fetchWeights =
                                 parameterCount(plan->taskInfo.model.parameters) <= mostWeightsKept,
                             .sampleGroups = true};
    auto run = std::make_unique<Run>(plan, sender(), options);
    int shown = 1;
    for (RunEntry& earlier : runs_) {
        earlier.run->stop();
        // A trial is drawn along its design, beside which a run of another length would be a sliver.
        const bool sameAxis = (!design && earlier.design == earlier.run->plan()) ||
                              earlier.design->timeline.steps == (design ? design : plan)->timeline.steps;
        earlier.visible = earlier.visible && sameAxis &&
                          comparable(earlier.run->plan()->project, plan->project) && ++shown <= mostRunsShown;
    }
    runs_.insert(runs_.begin(), {++runsStarted_, std::move(run), design ? design : plan, title});
    finderIsLatest_ = false;
    setDesign(design_ ? design_ : plan);
    emit runsChanged();
    begin(*runs_.front().run);
}

void Lab::findRate(const PlanPtr& plan, const SweepOptions& options) {
    auto finder = std::make_unique<RateFinder>(*plan, sender(), options);
    if (finder_) {
        finder_->stop();
    }
    finder_ = std::move(finder);
    finderDesign_ = plan;
    finderIsLatest_ = true;
    begin(*finder_);
}

void Lab::begin(Experiment& experiment) {
    stopDeadline_.stop();
    startEngine();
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
    for (Experiment* experiment : inProgress()) {
        experiment->stop();
    }
    if (!stopDeadline_.isActive()) {
        stopDeadline_.start();
    }
}

void Lab::setAside() {
    stop();
    finder_.reset();
    finderIsLatest_ = false;
    for (RunEntry& entry : runs_) {
        entry.visible = entry.visible && comparable(entry.run->plan()->project, design_->project);
    }
    emit runsChanged();
    emit updated();
}

void Lab::setDesign(const PlanPtr& design) {
    design_ = design;
    const auto found = std::ranges::find_if(
        runs_, [&](const RunEntry& entry) { return entry.design->project == design->project; });
    if (const int number = found == runs_.end() ? 0 : found->number; number != runOfDesign_) {
        runOfDesign_ = number;
        emit runsChanged();
    }
}

std::vector<Experiment*> Lab::inProgress() const {
    std::vector<Experiment*> all;
    if (finder_ && !finder_->done()) {
        all.push_back(finder_.get());
    }
    for (const RunEntry& entry : runs_) {
        if (!entry.run->done()) {
            all.push_back(entry.run.get());
        }
    }
    return all;
}

const Experiment* Lab::active() const {
    const std::vector<Experiment*> all = inProgress();
    return all.empty() ? nullptr : all.front();
}

const Experiment* Lab::latest() const {
    if (finderIsLatest_ || runs_.empty()) {
        return finder_.get();
    }
    return runs_.front().run.get();
}

void Lab::setRunVisible(std::size_t index, bool visible) {
    runs_.at(index).visible = visible;
    emit runsChanged();
}

void Lab::removeRun(std::size_t index) {
    runs_.at(index).run->stop();
    runs_.erase(runs_.begin() + static_cast<std::ptrdiff_t>(index));
    setDesign(design_);
    emit runsChanged();
    emit updated();
}

void Lab::startEngine() {
    if (!engine_.running()) {
        setDeviceWish(device_);
    }
}

void Lab::setDeviceWish(const QString& device) {
    device_ = device;
    hello_.reset();
    engine_.start(command_ + QStringList{"--device", device_});
    emit engineChanged();
}

void Lab::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        hello_ = *hello;
        emit engineChanged();
    }
    if (hello_ && !runs_.empty() && !runs_.front().run->done()) {
        runs_.front().deviceName = qt(hello_->deviceName);
    }
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event);
        finderIsLatest_ = experiment->done() ? experiment == finder_.get() : finderIsLatest_;
        if (const event::Failed* failure = experiment->failure()) {
            emit problem(tr("Could not train: %1").arg(qt(failure->text())));
        }
    }
    if (!frame_.isActive()) {
        frame_.start();
    }
}

void Lab::engineLost(const QString& reason) {
    const QString what = tr("The engine %1.").arg(reason);
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event::Failed{.message = what.toStdString()});
    }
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
