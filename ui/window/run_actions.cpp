#include "ui/window/run_actions.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "core/project/try_out.h"
#include "ui/base/qt_text.h"
#include "ui/design/design_panel.h"
#include "ui/finder/finder_page.h"
#include "ui/lab/run_text.h"
#include "ui/pages/page_tabs.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/form.h"

#include <QMainWindow>
#include <QMenuBar>

namespace lrlab::ui {
namespace {

/// The design's run, while it has no pin.
const RunEntry* runToPin(const RunList& runs) {
    const RunEntry* own = runs.current() ? runs.current() : runs.entry(runs.runOfDesign());
    return own && !own->pinned ? own : nullptr;
}

} // namespace

RunActions::RunActions(WindowParts& parts) : parts_(parts) {
    addMenu();
    connect(&parts.lab, &Lab::runsChanged, this, &RunActions::refresh);
    connect(&parts.lab, &Lab::updated, this, &RunActions::refresh);
    connect(&parts.document, &Document::changed, this, &RunActions::refresh);
    refresh();
}

void RunActions::fillToolbar(QBoxLayout* row) {
    QPushButton* pause = makeButton(pause_, "");
    pause->setMinimumWidth(parts_.window.fontMetrics().horizontalAdvance(tr("Resume")) + 38);
    row->addWidget(makeButton(train_, "primary"));
    row->addWidget(makeButton(try_, ""));
    row->addWidget(pause);
    row->addWidget(makeButton(stop_, ""));
    row->addSpacing(10);
    row->addWidget(makeButton(find_, ""));
    row->addSpacing(10);
    row->addWidget(makeCheckBox(&parts_.retrain));
    row->addSpacing(6);
    row->addWidget(makeCheckBox(&parts_.ceiling));
}

void RunActions::addMenu() {
    QMenu* menu = parts_.window.menuBar()->addMenu(tr("&Run"));
    menu->setObjectName("runMenu");
    train_ = addCommand(menu, "train", tr("&Train"), Qt::CTRL | Qt::Key_R, [this] { train(); });
    try_ = addCommand(menu, "tryIt", tr("Tr&y It"), Qt::CTRL | Qt::Key_T, [this] { tryOut(); });
    try_->setIconText(tr("Try it"));
    try_->setToolTip(tr("Squeezes the schedule into a short run of a small task"));
    pause_ = addCommand(menu, "pause", tr("&Pause"), Qt::CTRL | Qt::Key_P, [this] {
        parts_.lab.work().setPaused(parts_.lab.work().active() && !parts_.lab.work().active()->paused());
    });
    pause_->setToolTip(tr("Holds the run where it is, or lets it go on"));
    stop_ = addCommand(menu, "stop", tr("&Stop"), Qt::CTRL | Qt::Key_Period, [this] { parts_.lab.stop(); });
    stop_->setToolTip(tr("Ends the run and keeps its curves"));
    menu->addSeparator();
    menu->addAction(&parts_.retrain);
    menu->addAction(&parts_.ceiling);
    pin_ = addCommand(menu, "pin", tr("P&in Current Run"), Qt::CTRL | Qt::Key_K, [this] {
        if (const RunEntry* current = runToPin(parts_.lab.runs())) {
            parts_.lab.runs().editCard(current->number, [](RunCard& card) { card.pinned = true; });
        }
    });
    pin_->setIconText(tr("Pin"));
    pin_->setToolTip(tr("Keeps the current design's run, to compare your next edits with"));
    replayNewest_ = addCommand(menu, "replay", tr("Rep&lay"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, [this] {
        if (const auto newest = std::ranges::find_if(parts_.lab.runs(), Replay::canReplay);
            newest != parts_.lab.runs().end()) {
            replay(*newest);
        }
    });
    replayNewest_->setIconText(tr("Replay"));
    replayNewest_->setToolTip(tr("Draws the newest run again, slowly enough to explain it"));
    menu->addSeparator();
    find_ = addCommand(menu, "findRate", tr("&Find Rate"), Qt::CTRL | Qt::Key_F, [this] { findRate(); });
    find_->setIconText(tr("Find rate"));
    find_->setToolTip(tr("Trains briefly at ever higher rates, and confirms a peak with short trials"));
}

void RunActions::train() {
    if (!parts_.document.plan().task) {
        tryOut();
        return;
    }
    if (parts_.setup->postpones([this] { train(); })) {
        return;
    }
    parts_.banner->clearError();
    try {
        parts_.lab.live().train(parts_.document.sharedPlan());
        announceRun();
    } catch (const InputError& error) {
        parts_.banner->showError(tr("Could not train: %1").arg(qt(error.what())));
    }
}

void RunActions::tryOut() {
    try {
        const TryOut tryOut = tryOutOf(parts_.document.plan(), *parts_.smallTask);
        const Project& task = tryOut.plan->project;
        parts_.lab.live().train(tryOut.plan, tr("Try-out: %1").arg(scheduleTitle(*tryOut.plan)).toStdString(),
                                parts_.document.sharedPlan());
        const std::string data = !task.data                ? ""
                                 : task.data->find("path") ? fileNameOf(*task.data)
                                                           : task.data->kind().label;
        parts_.banner->showNotice(
            tr("Trying the shape in %1 of the %2%3, drawn along your %4. A small task may want another peak "
               "than yours.")
                .arg(qt(counted(tryOut.plan->timeline.steps, "step")), qt(task.model->kind().label),
                     task.data ? tr(" on %1").arg(qt(data)) : QString(),
                     qt(grouped(parts_.document.plan().timeline.steps))) +
            (tryOut.regrouped ? ' ' + tr("Your groups do not fit its layers, so they take them in order.")
                              : QString()));
        announceRun();
    } catch (const InputError& error) {
        parts_.banner->showError(tr("Could not try it: %1").arg(qt(error.what())));
    }
}

void RunActions::announceRun() {
    if (!parts_.tabs->current().showsNewRun()) {
        parts_.tabs->showPage("train");
    }
    if (const QString refused = parts_.design->form().firstError(); !refused.isEmpty()) {
        parts_.banner->showError(tr("This run keeps the last valid value of a field. %1").arg(refused));
    }
}

void RunActions::replay(const RunEntry& entry) {
    if (Replay::canReplay(entry)) {
        parts_.tabs->showPage("train");
        parts_.replay.begin(entry);
    } else {
        parts_.banner->showError(tr("Run #%1 has no finished curve to replay.").arg(entry.number));
    }
}

void RunActions::findRate() {
    if (parts_.setup->postpones([this] { findRate(); })) {
        return;
    }
    parts_.banner->clearError();
    parts_.tabs->open<FinderPage>().find(parts_.document.sharedPlan());
}

void RunActions::refresh() {
    const Experiment* active = parts_.lab.work().prolonged();
    const bool hasModel = parts_.document.plan().task.has_value();
    train_->setIconText(hasModel ? tr("▶  Train") : tr("▶  Try it"));
    train_->setToolTip(hasModel ? tr("Trains the model from the start under this design, and keeps the run")
                                : try_->toolTip());
    try_->setVisible(hasModel && !parts_.document.plan().awaitsDescription &&
                     !isSmallTask(parts_.document.plan()));
    pause_->setEnabled(active != nullptr);
    stop_->setEnabled(active != nullptr);
    pin_->setEnabled(runToPin(parts_.lab.runs()) != nullptr);
    replayNewest_->setEnabled(std::ranges::any_of(parts_.lab.runs(), [](const RunEntry& entry) {
        return Replay::canReplay(entry) || (entry.visible && entry.isBrief());
    }));
    pause_->setText(active && active->paused() ? tr("&Resume") : tr("&Pause"));
}

} // namespace lrlab::ui
