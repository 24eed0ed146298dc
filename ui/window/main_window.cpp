#include "ui/window/main_window.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "core/project/rate_offer.h"
#include "core/project/resizing.h"
#include "core/project/run_cost.h"
#include "core/project/trial.h"
#include "ui/design/design_panel.h"
#include "ui/engines/device_menu.h"
#include "ui/engines/log_panel.h"
#include "ui/groups/group_panel.h"
#include "ui/lab/run_text.h"
#include "ui/landscape/landscape_page.h"
#include "ui/landscape/race_panel.h"
#include "ui/lessons/lesson_stage.h"
#include "ui/own/task_setup.h"
#include "ui/panels/finder_panel.h"
#include "ui/panels/plot_tabs.h"
#include "ui/panels/run_commands.h"
#include "ui/panels/run_panel.h"
#include "ui/panels/status_line.h"
#include "ui/plots/layer_plot.h"
#include "ui/plots/train_plot.h"
#include "ui/qt_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/window/export_form.h"
#include "ui/window/project_files.h"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

namespace lrlab::ui {

MainWindow::MainWindow(const QStringList& engineCommand, const QString& device)
    : engineCommand_(engineCommand), lab_(engineCommand, device),
      retrain_(document_, lab_,
               [this](const PlanPtr& design) {
                   return design->task ? design : trialOf(*design, *smallTask_).plan;
               }),
      ceiling_(document_, lab_), replay_(lab_), shelf_(lab_),
      recovery_(document_, lab_, shelf_, [this] { return !hasLesson() || !document_.path().isEmpty(); }),
      banner_(new Banner), files_(new ProjectFiles(document_, *banner_, this)),
      setup_(new TaskSetup(document_, lab_, *banner_, this)), log_(new LogPanel),
      design_(new DesignPanel(document_, *setup_)), plots_(new PlotTabs(document_, lab_, replay_)),
      smallTask_(document_.sharedPlan()), exportChoices_(std::make_unique<ExportChoices>()) {
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addLessonMenu();
    addHelpMenu();

    QBoxLayout* columns = makeBox(QBoxLayout::LeftToRight, {}, 0);
    columns->addWidget(makeLeftColumn());
    columns->addWidget(makeWorkspace(), 1);
    columns->addWidget(makeRightColumn());
    setCentralWidget(new QWidget);
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, centralWidget());
    rows->addWidget(toolbar_ = makeToolbar());
    rows->addLayout(columns, 1);
    setStatusBar(new StatusLine(document_, lab_));
    // With room for the title bar, which would push the status line off a small screen.
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(4, 32)));
    plots_->setFocus();

    for (const RunCommands* commands : findChildren<RunCommands*>()) {
        connect(commands, &RunCommands::problem, banner_, &Banner::showError);
        connect(commands, &RunCommands::notice, banner_, &Banner::showNotice);
        connect(commands, &RunCommands::removed, this, &MainWindow::offerUndo);
        connect(commands, &RunCommands::replayWanted, this, &MainWindow::replay);
    }
    connect(&ceiling_, &CeilingSwitch::measured, plots_, [this] {
        plots_->schedule().setCeiling(ceiling_.ceiling());
        plots_->landscape().schedule().setCeiling(ceiling_.ceiling());
    });
    connect(&plots_->landscape(), &LandscapePage::modelReplaced, this,
            [this] { offerUndo(tr("A race has taken the place of your design.")); });
    connect(&document_, &Document::edited, this, &MainWindow::offerRateAfter);
    connect(&document_, &Document::edited, this, &MainWindow::offerOldStepsAfter);
    for (const Plot* plot : plots_->findChildren<Plot*>()) {
        connect(plot, &Plot::problem, banner_, &Banner::showError);
        connect(plot, &Plot::done, this,
                [this](const QString& text) { statusBar()->showMessage(text, 3000); });
    }
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &Banner::clearOffer);
    connect(&lab_, &Lab::problem, banner_, &Banner::showError);
    connect(&lab_, &Lab::notice, banner_, &Banner::showNotice);
    connect(&retrain_, &RetrainSwitch::problem, banner_, &Banner::showError, Qt::QueuedConnection);
    connect(&lab_, &Lab::runsChanged, this, &MainWindow::refreshActions);
    connect(&lab_, &Lab::updated, this, &MainWindow::refreshActions);
    connect(&lab_, &Lab::engineChanged, this, [this] {
        if (const auto& hello = lab_.hello(); hello && !hello->deviceNote.empty()) {
            banner_->showNotice(
                tr("Training runs on %1. %2").arg(qt(hello->deviceName), qt(hello->deviceNote)));
        }
    });
    connect(&document_, &Document::changed, &lab_, [this] {
        lab_.setDesign(document_.sharedPlan());
        smallTask_ = isSmallTask(document_.plan()) && !isScript(document_.project().model)
                         ? document_.sharedPlan()
                         : smallTask_;
        refreshActions();
    });
    connect(&document_, &Document::fileStateChanged, this, &MainWindow::refreshTitle);
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &Banner::clearError);
    connect(plots_->findChild<QTabBar*>("pages"), &QTabBar::tabBarClicked, banner_, &Banner::clearError);
    followFiles();
    followOwnTask();
    refreshActions();
    refreshTitle();
}

MainWindow::~MainWindow() {
    shelf_.flush();
    // The dialogs and panels refer to the document and the lab, so they go first.
    document_.undoStack().disconnect();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
    delete setup_;
    delete statusBar();
}

QWidget* MainWindow::makeToolbar() {
    QFrame* toolbar = makeFrame("toolbar");
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {14, 6, 12, 9}, 7, toolbar);
    QPushButton* pause = makeButton(pause_, "");
    pause->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Resume")) + 38);
    row->addWidget(makeButton(train_, "primary"));
    row->addWidget(makeButton(try_, ""));
    row->addWidget(pause);
    row->addWidget(makeButton(stop_, ""));
    row->addSpacing(10);
    row->addWidget(makeButton(find_, ""));
    row->addSpacing(10);
    row->addWidget(makeCheckBox(&retrain_));
    row->addSpacing(6);
    row->addWidget(makeCheckBox(&ceiling_));
    row->addStretch(1);
    row->addWidget(new DeviceMenu(lab_.engines()));
    row->addWidget(makeButton(export_, ""));
    return toolbar;
}

QWidget* MainWindow::makeWorkspace() {
    auto* groups = new GroupPanel(document_);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(9);
    splitter->addWidget(plots_);
    splitter->addWidget(groups);
    splitter->addWidget(log_);
    log_->hide();
    splitter->setStretchFactor(0, 1);
    connect(groups, &GroupPanel::problem, banner_, &Banner::showError);
    connect(groups, &GroupPanel::retrained, this, &MainWindow::offerUndo);
    connect(plots_, &PlotTabs::roomWanted, groups, [this, groups](bool wanted) {
        const bool isPlain = present_->isChecked() || (hasLesson() && left_->currentIndex() == 0);
        groups->setHidden(wanted || (isPlain && document_.plan().groups.size() == 1));
    });
    const auto share = [this, splitter, groups] {
        const int table = groups->sizeHint().height();
        const int log = log_->isHidden() ? 0 : log_->sizeHint().height();
        splitter->setSizes(
            {splitter->height() - splitter->handleWidth() * (log > 0 ? 2 : 1) - table - log, table, log});
    };
    connect(groups, &GroupPanel::sizeHintChanged, splitter, share);
    connect(showLog_, &QAction::toggled, splitter, [this, share](bool shown) {
        log_->setVisible(shown);
        share();
    });
    auto* workspace = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 4, 0, 9}, 4, workspace);
    column->addWidget(banner_);
    column->addWidget(splitter, 1);
    return workspace;
}

QWidget* MainWindow::makeRightColumn() {
    LandscapePage& landscape = plots_->landscape();
    auto* runs = new RunPanel(document_, lab_, shelf_, {pin_, replayNewest_});
    auto* race = new RacePanel(document_, landscape.race(), landscape.playhead());
    auto* column = new QStackedWidget;
    column->addWidget(runs);
    column->addWidget(race);
    setWidthOfText(column, "AdamW · MLP 64, 32 · 1,874 steps", 56);
    const auto choose = [this, column] {
        column->setCurrentIndex(
            plots_->page() == PlotTabs::Landscape && isSurface(document_.project().model) ? 1 : 0);
    };
    connect(plots_, &PlotTabs::pageChanged, column, choose);
    connect(&document_, &Document::changed, column, choose);
    connect(runs, &RunPanel::runPicked, &plots_->layers(), &LayerPlot::showRun);
    connect(runs, &RunPanel::runPicked, &landscape, &LandscapePage::showRun);
    connect(race, &RacePanel::problem, banner_, &Banner::showError);
    return column;
}

void MainWindow::offerUndo(const QString& text) {
    banner_->showOffer(text, tr("Undo"), [this] { document_.undoStack().undo(); });
}

void MainWindow::commitTyping() {
    // A field commits when it loses the focus, and neither a shortcut nor a toolbar button takes it.
    if (qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        QApplication::focusWidget()->clearFocus();
    }
}

void MainWindow::train() {
    if (!document_.plan().task) {
        tryOut();
        return;
    }
    if (setup_->postpones([this] { train(); })) {
        return;
    }
    banner_->clearError();
    try {
        lab_.train(document_.sharedPlan());
        announceRun();
    } catch (const InputError& error) {
        banner_->showError(tr("Could not train: %1").arg(qt(error.what())));
    }
}

void MainWindow::tryOut() {
    try {
        const Trial trial = trialOf(document_.plan(), *smallTask_);
        const Project& task = trial.plan->project;
        lab_.train(trial.plan, tr("Trial: %1").arg(scheduleTitle(*trial.plan)), document_.sharedPlan());
        const std::string data = !task.data                ? ""
                                 : task.data->find("path") ? fileNameOf(*task.data)
                                                           : task.data->kind().label;
        banner_->showNotice(
            tr("Trying the shape in %1 of the %2%3, drawn along your %4. A small task may want another peak "
               "than yours.")
                .arg(qt(counted(trial.plan->timeline.steps, "step")), qt(task.model->kind().label),
                     task.data ? tr(" on %1").arg(qt(data)) : QString(),
                     qt(grouped(document_.plan().timeline.steps))) +
            (trial.regrouped ? ' ' + tr("Your groups do not fit its layers, so they take them in order.")
                             : QString()));
        announceRun();
    } catch (const InputError& error) {
        banner_->showError(tr("Could not try it: %1").arg(qt(error.what())));
    }
}

void MainWindow::announceRun() {
    const bool landscapeShowsIt =
        plots_->page() == PlotTabs::Landscape && document_.project().data && isQuick(document_.plan());
    if (plots_->page() != PlotTabs::Layers && plots_->page() != PlotTabs::Compare && !landscapeShowsIt) {
        plots_->showPage(PlotTabs::Train);
    }
    if (const QString refused = design_->form().firstError(); !refused.isEmpty()) {
        banner_->showError(tr("This run keeps the last valid value of a field. %1").arg(refused));
    }
}

void MainWindow::replay(const RunEntry& entry) {
    if (Replay::canReplay(entry)) {
        plots_->showPage(PlotTabs::Train);
        replay_.begin(entry);
    } else {
        banner_->showError(tr("Run #%1 has no finished curve to replay.").arg(entry.number));
    }
}

void MainWindow::findRate() {
    if (setup_->postpones([this] { findRate(); })) {
        return;
    }
    banner_->clearError();
    plots_->showPage(PlotTabs::Finder);
    plots_->finder().find(document_.sharedPlan());
}

void MainWindow::offerRateAfter(const Plan& before) {
    const std::optional<RateOffer> offer = offerRate(before, document_.plan());
    // A design that is brought back whole has a rate that was chosen for it, as has a racer or a lesson's.
    if (!offer || lab_.hasKeptRunOf(document_.plan()) || before.project.race != document_.project().race ||
        stage_->isChangingScene()) {
        return;
    }
    const QString rate = qt(brief(offer->offered));
    offerEdit((offer->flattens
                   ? tr("%1 wants a constant rate, near %2, and this one is a curve that peaks at %3.")
                   : tr("%1 usually wants a peak near %2, and this one is %3."))
                  .arg(qt(offer->optimizer), rate, qt(brief(offer->current))),
              tr("Use %1").arg(rate), tr("Use Offered Rate"), offer->project);
}

void MainWindow::offerOldStepsAfter(const Plan& before) {
    const Project& now = document_.project();
    if (before.timeline.steps == document_.plan().timeline.steps) {
        return;
    }
    Project unstretched = before.project;
    unstretched.data = now.data;
    unstretched.described = now.described;
    unstretched.length = now.length;
    unstretched.settings = now.settings;
    try {
        if (unstretched == now || keepingShape(before, unstretched) != now) {
            return;
        }
        makePlan(unstretched);
    } catch (const InputError&) {
        // The old steps do not fit the new run, so there is no choice to offer.
        return;
    }
    offerEdit(tr("The schedule has kept its shape, so its parts are longer or shorter with the run."),
              tr("Keep their steps"), tr("Keep Steps"), unstretched);
}

void MainWindow::offerEdit(const QString& text, const QString& button, const QString& undoLabel,
                           const Project& project) {
    banner_->showOffer(text, button, [this, undoLabel, project] {
        try {
            document_.edit(undoLabel, project);
        } catch (const InputError& error) {
            banner_->showError(qt(error.what()));
        }
    });
}

void MainWindow::refreshActions() {
    const Experiment* active = lab_.prolonged();
    if (!active || !busy_.isValid()) {
        active ? busy_.start() : busy_.invalidate();
    }
    const bool hasModel = document_.plan().task.has_value();
    train_->setIconText(hasModel ? tr("▶  Train") : tr("▶  Try it"));
    train_->setToolTip(hasModel ? tr("Trains the model from the start under this design, and keeps the run")
                                : try_->toolTip());
    try_->setVisible(hasModel && !document_.plan().awaitsDescription && !isSmallTask(document_.plan()));
    pause_->setEnabled(active != nullptr);
    stop_->setEnabled(active != nullptr);
    pin_->setEnabled(lab_.current() != nullptr);
    replayNewest_->setEnabled(std::ranges::any_of(lab_.runs(), [](const RunEntry& entry) {
        return Replay::canReplay(entry) || (entry.visible && entry.isBrief());
    }));
    pause_->setText(active && active->paused() ? tr("&Resume") : tr("&Pause"));
}

void MainWindow::refreshTitle() {
    const QString unsaved = hasLesson() ? tr("Lesson: %1").arg(lessonTitle_) : tr("Untitled");
    setWindowTitle((document_.path().isEmpty() ? unsaved : QFileInfo(document_.path()).fileName()) +
                   "[*] – lrlab");
    setWindowModified(document_.modified() && !(hasLesson() && document_.path().isEmpty()));
}

} // namespace lrlab::ui
