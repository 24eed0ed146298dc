#include "ui/window/main_window.h"

#include "core/base/input_error.h"
#include "core/project/rate_offer.h"
#include "ui/design/design_panel.h"
#include "ui/groups/group_panel.h"
#include "ui/panels/device_box.h"
#include "ui/panels/plot_tabs.h"
#include "ui/panels/run_panel.h"
#include "ui/panels/status_line.h"
#include "ui/plots/layer_plot.h"
#include "ui/qt_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"
#include "ui/window/project_files.h"

#include <QAction>
#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QLineEdit>
#include <QScreen>
#include <QSplitter>

namespace lrlab::ui {

MainWindow::MainWindow(const QStringList& engineCommand, const QString& device)
    : lab_(engineCommand, device), banner_(new Banner), files_(new ProjectFiles(document_, *banner_, this)),
      design_(new DesignPanel(document_)), plots_(new PlotTabs(document_, lab_)) {
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addHelpMenu();

    auto* runs = new RunPanel(document_, lab_);
    QBoxLayout* columns = makeBox(QBoxLayout::LeftToRight, {}, 0);
    columns->addWidget(design_);
    columns->addWidget(makeWorkspace(), 1);
    columns->addWidget(runs);
    setCentralWidget(new QWidget);
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, centralWidget());
    rows->addWidget(makeToolbar());
    rows->addLayout(columns, 1);
    setStatusBar(new StatusLine(document_, lab_));
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    plots_->setFocus();

    connect(runs, &RunPanel::problem, banner_, &Banner::showError);
    connect(runs, &RunPanel::notice, banner_, &Banner::showNotice);
    connect(runs, &RunPanel::runPicked, &plots_->layers(), &LayerPlot::showRun);
    connect(&document_, &Document::edited, this, &MainWindow::offerRateAfter);
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &Banner::clearOffer);
    connect(&lab_, &Lab::problem, banner_, &Banner::showError);
    connect(&lab_, &Lab::updated, this, &MainWindow::refreshActions);
    connect(&lab_, &Lab::engineChanged, this, [this] {
        if (const auto& hello = lab_.hello(); hello && !hello->deviceNote.empty()) {
            banner_->showNotice(
                tr("Training runs on %1. %2").arg(qt(hello->deviceName), qt(hello->deviceNote)));
        }
    });
    connect(&document_, &Document::changed, &lab_, [this] { lab_.setDesign(document_.sharedPlan()); });
    connect(&document_, &Document::fileStateChanged, this, &MainWindow::refreshTitle);
    connect(&document_.undoStack(), &QUndoStack::indexChanged, banner_, &Banner::clearError);
    connect(files_, &ProjectFiles::saved, this,
            [this](const QString& path) { statusBar()->showMessage(tr("Saved %1").arg(path), 3000); });
    connect(files_, &ProjectFiles::replaced, this, [this] {
        design_->form().clearErrors();
        lab_.setAside();
        plots_->showPage(PlotTabs::Train);
    });
    refreshActions();
    refreshTitle();
}

MainWindow::~MainWindow() {
    // The panels refer to the document and the lab, so they go first.
    document_.undoStack().disconnect();
    delete takeCentralWidget();
    delete statusBar();
}

QWidget* MainWindow::makeToolbar() {
    QFrame* toolbar = makeFrame("toolbar");
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {14, 6, 12, 9}, 7, toolbar);
    QPushButton* pause = makeButton(pause_, "");
    pause->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Resume")) + 38);
    row->addWidget(makeButton(train_, "primary"));
    row->addWidget(pause);
    row->addWidget(makeButton(stop_, ""));
    row->addSpacing(10);
    row->addWidget(makeButton(find_, ""));
    row->addStretch(1);
    row->addWidget(new DeviceBox(lab_));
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
    splitter->setStretchFactor(0, 1);
    connect(groups, &GroupPanel::problem, banner_, &Banner::showError);
    connect(groups, &GroupPanel::retrained, banner_, [this](const QString& text) {
        banner_->showOffer(text, tr("Undo"), [this] { document_.undoStack().undo(); });
    });
    connect(groups, &GroupPanel::sizeHintChanged, splitter, [splitter, groups] {
        const int height = groups->sizeHint().height();
        splitter->setSizes({splitter->height() - splitter->handleWidth() - height, height});
    });
    auto* workspace = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 4, 0, 9}, 4, workspace);
    column->addWidget(banner_);
    column->addWidget(splitter, 1);
    return workspace;
}

void MainWindow::begin(const QString& path) {
    if (path.isEmpty()) {
        train();
    } else {
        files_->open(path);
        lab_.startEngine();
    }
}

void MainWindow::commitTyping() {
    // A field commits when it loses the focus, and neither a shortcut nor a toolbar button takes it.
    if (qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        QApplication::focusWidget()->clearFocus();
    }
}

void MainWindow::train() {
    banner_->clearError();
    try {
        lab_.train(document_.sharedPlan());
        if (plots_->page() == PlotTabs::Finder) {
            plots_->showPage(PlotTabs::Train);
        }
        if (const QString refused = design_->form().firstError(); !refused.isEmpty()) {
            banner_->showError(tr("This run keeps the last valid value of a field. %1").arg(refused));
        }
    } catch (const InputError& error) {
        banner_->showError(tr("Could not train: %1").arg(qt(error.what())));
    }
}

void MainWindow::findRate() {
    banner_->clearError();
    try {
        lab_.findRate(document_.sharedPlan(), plots_->sweepOptions());
        plots_->showPage(PlotTabs::Finder);
    } catch (const InputError& error) {
        banner_->showError(tr("Could not run the range test: %1").arg(qt(error.what())));
    }
}

void MainWindow::offerRateAfter(const Plan& before) {
    const std::optional<RateOffer> offer = offerRate(before, document_.plan());
    // A design that is brought back whole has a rate that was chosen for it.
    if (!offer || lab_.runOfDesign() != 0) {
        return;
    }
    const QString rate = qt(brief(offer->offered));
    banner_->showOffer(
        (offer->flattens ? tr("%1 wants a constant rate, near %2, and this one is a curve that peaks at %3.")
                         : tr("%1 usually wants a peak near %2, and this one is %3."))
            .arg(qt(offer->optimizer), rate, qt(brief(offer->current))),
        tr("Use %1").arg(rate), [this, project = offer->project] {
            try {
                document_.edit(tr("Use Offered Rate"), project);
            } catch (const InputError& error) {
                banner_->showError(qt(error.what()));
            }
        });
}

void MainWindow::refreshActions() {
    const Experiment* active = lab_.active();
    pause_->setEnabled(active != nullptr);
    stop_->setEnabled(active != nullptr);
    pause_->setText(active && active->paused() ? tr("&Resume") : tr("&Pause"));
}

void MainWindow::refreshTitle() {
    const QString name = document_.path().isEmpty() ? tr("Untitled") : QFileInfo(document_.path()).fileName();
    setWindowTitle(name + "[*] – lrlab");
    setWindowModified(document_.modified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    commitTyping();
    event->setAccepted(files_->mayDiscard());
}

} // namespace lrlab::ui
