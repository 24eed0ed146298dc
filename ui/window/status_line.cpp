#include "ui/window/status_line.h"

#include "core/project/own_task.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/lab/saved_engines.h"
#include "ui/widgets/basics.h"

#include <QProgressBar>

namespace lrlab::ui {

StatusLine::StatusLine(const Document& document, const Lab& lab, QWidget* parent)
    : QStatusBar(parent), document_(document), lab_(lab), status_(makeLabel("muted")),
      progress_(new QProgressBar), hint_(makeLabel("muted")) {
    setSizeGripEnabled(false);
    setContentsMargins(10, 1, 10, 1);
    status_->setObjectName("status");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hint_->setObjectName("hint");
    progress_->setObjectName("progress");
    progress_->setAccessibleName(tr("Progress"));
    progress_->setTextVisible(false);
    progress_->setFixedWidth(160);
    auto* both = new QWidget;
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 10, both);
    row->addWidget(progress_);
    row->addWidget(status_, 1);
    addWidget(both, 1);
    addPermanentWidget(hint_);
    connect(&lab, &Lab::updated, this, &StatusLine::refresh);
    connect(&lab, &Lab::runsChanged, this, &StatusLine::refresh);
    connect(&lab, &Lab::engineChanged, this, &StatusLine::refresh);
    connect(&document, &Document::changed, this, &StatusLine::refresh);
    refresh();
}

void StatusLine::refresh() {
    const Experiment* active = lab_.work().prolonged();
    progress_->setVisible(active != nullptr);
    if (active) {
        const Progress progress = active->progress();
        constexpr int notches = 1000;
        const double share = progress.done == 0
                                 ? lab_.work().loading().value_or(0)
                                 : static_cast<double>(progress.done) / static_cast<double>(progress.total);
        progress_->setRange(0, share == 0 && !active->paused() ? 0 : notches);
        progress_->setValue(static_cast<int>(notches * share));
    }
    status_->setText(active ? activityText(*active) : outcomeText());
    const bool movedOn = !lab_.runs().empty() && document_.plan().task && lab_.runs().runOfDesign() == 0;
    const bool newcomer = lab_.runs().size() == 1 && !lab_.searches().finder() && !lab_.searches().map() &&
                          !lab_.tunings().shown();
    const RunEntry* own = lab_.runs().entry(lab_.runs().runOfDesign());
    if (own && own->canBeContinued() && !active) {
        hint_->setText(tr("To continue run #%1, right-click its card").arg(own->number));
        setStyleProperty(hint_, "role", "muted");
        return;
    }
    hint_->setText(movedOn ? tr("This design has not been run. Press Train to try it.")
                           : (newcomer ? (lab_.runs().current() ? tr("Drag a handle, and the loss follows")
                                                                : tr("Drag a handle to change the schedule"))
                                       : QString()));
    setStyleProperty(hint_, "role", movedOn ? "warning" : "muted");
}

QString StatusLine::activityText(const Experiment& experiment) const {
    const Progress progress = experiment.progress();
    const WorkKind kind = lab_.work().kindOf(experiment);
    const LossMap* map = kind == WorkKind::Map ? lab_.searches().map() : nullptr;
    const QString place = qt(map ? cat("cell ", std::min(map->settledCount() + 1, map->cells().size()),
                                       " of ", map->cells().size())
                                 : cat("step ", grouped(progress.done), " of ", grouped(progress.total)));
    const auto& hello = lab_.work().hello();
    if (experiment.paused()) {
        return tr("Paused at %1").arg(place);
    }
    const Engines& engines = lab_.engines();
    if (const QString remote = qt(engineName(engines.chosen())); !hello) {
        return remote.isEmpty() ? tr("Starting the engine…") : tr("Waiting for “%1” to start…").arg(remote);
    }
    if (kind == WorkKind::Description) {
        const QString name = qt(fileNameOf(lab_.access().asked()));
        return engines.script().path.empty() ? tr("Reading %1 · %2%").arg(name).arg(progress.done)
                                             : tr("Running %1…").arg(name);
    }
    if (!progress.secondsLeft) {
        return lab_.work().loading() ? tr("Loading the data · %1%").arg(qRound(100 * *lab_.work().loading()))
                                     : tr("Preparing the run…");
    }
    const auto busy = static_cast<std::int64_t>(engines.pool().busyCount());
    QString activity = map ? tr("Mapping") : (kind == WorkKind::Probe ? tr("Measuring") : tr("Training"));
    if (kind == WorkKind::RangeTest) {
        activity = lab_.searches().finder()->stage() == RateFinder::Stage::Trials ? tr("Running trials")
                                                                                  : tr("Sweeping");
    }
    activity = kind == WorkKind::Tuning ? tr("Tuning") : activity;
    if (progress.validating > 0) {
        activity = tr("Validating (%1%)").arg(qRound(100 * progress.validating));
    }
    return tr("%1 on %2 · %3 · %4 left")
        .arg(activity, qt(busy > 1 ? counted(busy, "engine") : hello->deviceName), place,
             qt(timeSpan(*progress.secondsLeft)));
}

QString StatusLine::outcomeText() const {
    const WorkKind latest = lab_.work().latest();
    if (latest == WorkKind::RangeTest) {
        return (lab_.searches().finder()->failure() ? tr("The range test failed after %1")
                                                    : tr("The range test took %1"))
            .arg(qt(counted(lab_.searches().finder()->stepsUsed(), "step")));
    }
    if (const LossMap* map = lab_.searches().map(); map && latest == WorkKind::Map) {
        return tr("Mapped %1 of %2")
            .arg(map->settledCount())
            .arg(qt(counted(std::ssize(map->cells()), "cell")));
    }
    if (const Tuning* tuning = lab_.tunings().shown(); tuning && latest == WorkKind::Tuning) {
        return (tuning->isFinished() ? tr("Tuning took %1") : tr("Tuning stopped after %1"))
            .arg(qt(counted(tuning->stepsUsed(), "step")));
    }
    if (latest == WorkKind::Forks && lab_.forks().stopped()) {
        return tr("Stopped");
    }
    if (latest == WorkKind::Forks) {
        return tr("Trained %1").arg(qt(counted(lab_.forks().progress().done, "step")));
    }
    const RunEntry* newest = lab_.runs().empty() ? nullptr : &lab_.runs().front();
    if (!newest || !newest->result->plan ||
        (!comparable(newest->result->plan->project, document_.project()) && document_.plan().task)) {
        return tr("Ready");
    }
    const RunEntry& entry = *newest;
    const RunResult& result = *entry.settled().result;
    // On a surface the race says how each path fared, and no card is in sight.
    if (result.status != RunStatus::Finished ||
        (wentWrong(result) && learnsFromData(result.plan->project.model))) {
        return tr("Run #%1 %2").arg(entry.number).arg(resultText(result));
    }
    if (result.inheritedSteps > 0 && entry.forkedAt == 0) {
        return tr("Retrained from step %1 of %2 in %3 on %4")
            .arg(qt(grouped(result.inheritedSteps)), qt(grouped(result.steps())),
                 qt(timeSpan(result.seconds)), qt(entry.deviceName));
    }
    return tr("Finished %1 in %2 on %3")
        .arg(qt(counted(result.steps(), "step")), qt(timeSpan(result.seconds)), qt(entry.deviceName));
}

} // namespace lrlab::ui
