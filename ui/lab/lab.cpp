#include "ui/lab/lab.h"

#include "core/project/own_task.h"
#include "ui/lab/saved_engines.h"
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
    if (subjectOf(a) || subjectOf(b)) {
        return subjectOf(a) == subjectOf(b) && (isScript(a.model) || !fileHasChanged(a, b));
    }
    return a.data && b.data ? rowsOf(*a.data) == rowsOf(*b.data) : !a.data && !b.data;
}

Lab::Lab(QStringList engineCommand, QString device, QObject* parent)
    : QObject(parent),
      engines_(std::move(engineCommand), std::move(device), [this](const Event& event) { receive(event); }),
      retrainer_(sender(), optionsFor) {
    connect(&engines_, &Engines::lost, this, &Lab::engineLost);
    connect(&engines_, &Engines::changed, this, &Lab::engineChanged);
    connect(&engines_, &Engines::leadReplaced, this, [this] {
        retrainer_.forgetEngine();
        hello_.reset();
        emit engineChanged();
    });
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
    connect(&stopDeadline_, &QTimer::timeout, this, [this] {
        if (active()) {
            engines_.abandon(tr("did not answer Stop within %1 seconds, so it was ended")
                                 .arg(stopDeadline_.interval() / 1000));
        }
    });
}

SendRequest Lab::sender() {
    return [this](Request request) { engines_.send(std::move(request)); };
}

void Lab::train(const PlanPtr& plan, const QString& title, const PlanPtr& design) {
    prepare(*plan);
    if (current() && current()->keepsRun) {
        keepCurrent();
    }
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
        // A script's step may be slow, and an engine elsewhere may have taken hours to get.
        const bool plain = engines_.script().path.empty() && engineName(engines_.chosen()).empty() &&
                           engines_.sharers().isEmpty();
        stopDeadline_.start(plain ? 5s : 30s);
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
    for (const InquiryPtr& inquiry : inquiries_) {
        if (!inquiry->done()) {
            all.push_back(inquiry.get());
        }
    }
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
        const auto* inquiry = dynamic_cast<const Inquiry*>(experiment);
        if (!brief &&
            (!inquiry || inquiry->progress().done > 0 || !engines_.script().path.empty() || !hello_)) {
            return experiment;
        }
    }
    return nullptr;
}

const Experiment* Lab::latest() const { return latest_ || runs_.empty() ? latest_ : runs_.front().run.get(); }

void Lab::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        hello_ = *hello;
        retrainer_.setCanSteer(hello->can("hold"));
        emit engineChanged();
    } else if (const auto* said = std::get_if<event::Notice>(&event)) {
        emit notice(qt(said->message));
    } else if (const auto* failed = std::get_if<event::Failed>(&event);
               failed && !failed->traceback.empty()) {
        emit traced(qt(failed->traceback));
    }
    if (const auto* loading = std::get_if<event::Loading>(&event)) {
        loading_ = {loading->run, loading->share};
    } else if (runOf(event) == loading_.first) {
        loading_ = {};
    }
    const bool wasBlank = current() && current()->run->record().steps() == current()->run->inheritedSteps();
    for (RunEntry& entry : runs_) {
        if (const std::string device = engines_.pool().deviceOf(entry.run->id()); !device.empty()) {
            entry.deviceName = device;
        }
    }
    for (Experiment* experiment : inProgress()) {
        experiment->receive(event);
        // Whoever asked reports the answer.
        if (dynamic_cast<Inquiry*>(experiment)) {
            continue;
        }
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

} // namespace lrlab::ui
