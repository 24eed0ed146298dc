// The commands of the main window, menu by menu.
#include "core/project/edits.h"
#include "generated/version.h"
#include "ui/landscape/landscape_page.h"
#include "ui/panels/plot_tabs.h"
#include "ui/plots/plot_image.h"
#include "ui/plots/run_menu.h"
#include "ui/plots/train_plot.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"
#include "ui/window/export_dialog.h"
#include "ui/window/fine_tuning_example.h"
#include "ui/window/main_window.h"
#include "ui/window/manual_viewer.h"
#include "ui/window/project_files.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>

namespace lrlab::ui {

QAction* MainWindow::addCommand(QMenu* menu, const char* name, const QString& text,
                                const QKeySequence& shortcut, const std::function<void()>& act) {
    QAction* action = menu->addAction(text, shortcut, this, [this, act] {
        commitTyping();
        act();
    });
    action->setObjectName(name);
    return action;
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    addCommand(menu, "new", tr("&New"), QKeySequence::New, [this] { files_->startNew(starterProject()); });
    addCommand(menu, "newSchedule", tr("New Schedule &Without a Model"), Qt::CTRL | Qt::SHIFT | Qt::Key_N,
               [this] { files_->startNew(starterSchedule()); });
    addCommand(menu, "open", tr("&Open…"), QKeySequence::Open, [this] { files_->chooseAndOpen(); });
    QMenu* examples = menu->addMenu(tr("Open E&xample"));
    for (const auto& [file, title] :
         {std::pair("fashion-mnist-layer-groups", tr("Fashion-MNIST with Layer Groups")),
          std::pair("muon-and-adamw", tr("Muon on the Matrices, AdamW on the Rest")),
          std::pair("adam-then-lbfgs", tr("Spirals: Adam, Then L-BFGS")),
          std::pair("fashion-mnist-cnn", tr("Fashion-MNIST with a CNN")), std::pair("spirals", tr("Spirals")),
          std::pair("rosenbrock", tr("A Race Down Rosenbrock's Valley"))}) {
        addCommand(examples, file, title, {}, [this, resource = QString(":/examples/%1.json").arg(file)] {
            files_->openExample(resource);
        });
    }
    auto* fineTuning = new FineTuningExample(document_, lab_, this);
    connect(fineTuning, &FineTuningExample::narrated, banner_, &Banner::showNotice);
    connect(fineTuning, &FineTuningExample::problem, banner_, &Banner::showError);
    addCommand(examples, "fine-tuning", tr("Fine-Tuning, Three Ways"), {}, [this, fineTuning] {
        if (files_->openExample(FineTuningExample::firstDesign())) {
            fineTuning->begin();
        }
    });
    addOwnTaskCommands(menu, examples);
    addRecentMenu(menu, examples);
    menu->addSeparator();
    addCommand(menu, "save", tr("&Save"), QKeySequence::Save, [this] { files_->save(); });
    addCommand(menu, "saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
               [this] { files_->saveAs(); });
    addCommand(menu, "import", tr("&Import…"), Qt::CTRL | Qt::Key_I, [this] { files_->chooseAndImport(); });
    export_ = addCommand(menu, "export", tr("&Export…"), Qt::CTRL | Qt::Key_E, [this] {
        auto* dialog = new ExportDialog(document_.sharedPlan(), document_.path(), *exportChoices_, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    export_->setToolTip(tr("The schedule as code or a config for your own training"));
    addCommand(menu, "saveImage", tr("Save &Plot…"), {}, [this] { chooseAndSaveImage(plots_->plot()); });
    addCommand(menu, "saveAnimation", tr("Save Ani&mation…"), {}, [this] {
        plots_->showPage(PlotTabs::Landscape);
        plots_->landscape().saveAnimation();
    });
    addCommand(menu, "saveCurves", tr("Save &Curves as CSV…"), {},
               [this] { saveCurves(plots_->schedule(), lab_); });
    menu->addSeparator();
    addCommand(menu, "close", tr("C&lose Window"), Qt::CTRL | Qt::Key_W, [this] { close(); });
    addCommand(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, QApplication::closeAllWindows);
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = document_.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    menu->addActions({undo, redo});
    menu->addSeparator();
    addCommand(menu, "copyImage", tr("&Copy Plot"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
               [this] { copyImage(plots_->plot()); });
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    menu->setObjectName("runMenu");
    train_ = addCommand(menu, "train", tr("&Train"), Qt::CTRL | Qt::Key_R, [this] { train(); });
    try_ = addCommand(menu, "tryIt", tr("Tr&y It"), Qt::CTRL | Qt::Key_T, [this] { tryOut(); });
    try_->setIconText(tr("Try it"));
    try_->setToolTip(tr("Squeezes the schedule into a short run of a small task"));
    pause_ = addCommand(menu, "pause", tr("&Pause"), Qt::CTRL | Qt::Key_P,
                        [this] { lab_.setPaused(lab_.active() && !lab_.active()->paused()); });
    pause_->setToolTip(tr("Holds the run where it is, or lets it go on"));
    stop_ = addCommand(menu, "stop", tr("&Stop"), Qt::CTRL | Qt::Key_Period, [this] { lab_.stop(); });
    stop_->setToolTip(tr("Ends the run and keeps its curves"));
    menu->addSeparator();
    menu->addAction(&retrain_);
    menu->addAction(&ceiling_);
    pin_ = addCommand(menu, "pin", tr("P&in Current Run"), Qt::CTRL | Qt::Key_K, [this] {
        if (const RunEntry* current = lab_.current()) {
            lab_.editCard(current->number, [](RunCard& card) { card.pinned = true; });
        }
    });
    pin_->setIconText(tr("Pin"));
    pin_->setToolTip(tr("Keeps the current design's run, to compare your next edits with"));
    replayNewest_ = addCommand(menu, "replay", tr("Rep&lay"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, [this] {
        if (const auto newest = std::ranges::find_if(lab_.runs(), Replay::canReplay);
            newest != lab_.runs().end()) {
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

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    for (const auto& [page, text] :
         {std::pair(PlotTabs::Design, tr("D&esign")), std::pair(PlotTabs::Train, tr("&Train")),
          std::pair(PlotTabs::Finder, tr("&Range Finder")), std::pair(PlotTabs::Layers, tr("L&ayers")),
          std::pair(PlotTabs::Map, tr("&Map")), std::pair(PlotTabs::Compare, tr("&Compare")),
          std::pair(PlotTabs::Landscape, tr("La&ndscape"))}) {
        addCommand(menu, "", text, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + int{page}),
                   [this, page = page] {
                       plots_->showPage(page);
                       plots_->focusPage();
                   });
    }
    for (const auto& [text, keys, move] :
         {std::tuple(tr("Ne&xt Tab"), QKeySequence(Qt::CTRL | Qt::Key_Tab), 1),
          std::tuple(tr("Pre&vious Tab"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Tab), -1)}) {
        addCommand(menu, "", text, keys, [this, move = move] {
            constexpr int count = PlotTabs::Landscape + 1;
            plots_->showPage(static_cast<PlotTabs::Page>((plots_->page() + count + move) % count));
        });
    }
    menu->addSeparator();
    present_ = addCommand(menu, "present", tr("&Presentation Mode"), Qt::Key_F5, [] {});
    present_->setCheckable(true);
    connect(present_, &QAction::toggled, this, &MainWindow::setPresenting);
    showLeft_ = addCommand(menu, "showLeft", tr("Le&ft Column"), Qt::Key_F9, [] {});
    showLeft_->setCheckable(true);
    showLeft_->setChecked(true);
    connect(showLeft_, &QAction::toggled, this, &MainWindow::arrangeColumns);
    showLog_ = addCommand(menu, "showLog", tr("Lo&g"), Qt::CTRL | Qt::Key_J, [] {});
    showLog_->setCheckable(true);
    menu->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const auto& [theme, name, text] :
         {std::tuple(Theme::System, "system", tr("&System Colours")),
          std::tuple(Theme::Light, "light", tr("&Light")), std::tuple(Theme::Dark, "dark", tr("&Dark"))}) {
        QAction* action = addCommand(menu, name, text, {}, [theme = theme] {
            saveTheme(theme);
            applyTheme(theme);
        });
        action->setCheckable(true);
        action->setChecked(theme == savedTheme());
        themes->addAction(action);
    }
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    addCommand(menu, "guide", tr("&Quick Guide"), QKeySequence::HelpContents, [this] {
        QMessageBox::about(
            this, tr("Quick Guide"),
            tr("<style>li { margin-bottom: 6px }</style>"
               "<ol><li><b>Find rate</b> draws loss against rate and confirms a peak. The <b>Map</b> page "
               "tries two settings at once.</li>"
               "<li>Choose a <b>Kind</b> of curve on the left, then drag its round handles or type in its "
               "fields. "
               "<b>Points</b> takes any shape, and <b>List</b> is drawn freehand.</li>"
               "<li>In a drag, Alt turns snapping off, Shift keeps to one axis and Esc cancels. The wheel "
               "zooms. "
               "With the keyboard, Ctrl+1 goes to the plot, an arrow key picks up the first handle and moves "
               "it, "
               "and Tab takes the next.</li>"
               "<li>Split the model into <b>groups</b> in the table below, and drag layers between them. "
               "Each can have its own rate and optimizer, or be frozen. The <b>Layers</b> page shows how "
               "fast each moves.</li>"
               "<li>A quick model retrains as you edit; <b>Pin</b> keeps a run to compare with, and "
               "<b>Replay</b> draws it slowly. For a slow one, press <b>Train</b>.</li>"
               "<li>Right-click a step of the loss to <b>fork</b> a run there, or a run's card to repeat it "
               "over seeds. <b>Compare</b> says which differences are real.</li>"
               "<li>On the <b>Landscape</b> page, race optimizers over a surface, or see a network's own. "
               "The <b>Lessons</b> menu explains them step by step, and F5 fills the screen for a "
               "lecture.</li>"
               "<li>Drop <b>your own data</b> or a PyTorch script on the window, or find both in the File "
               "menu. The device menu adds engines over SSH or Slurm.</li>"
               "<li><b>Export</b> the schedule to your own training code.</li></ol>"
               "<p>Help ▸ <b>Manual</b> has the rest.</p>"));
    });
    addCommand(menu, "showManual", tr("&Manual"), Qt::SHIFT | Qt::Key_F1, [this] {
        showManual(QFileInfo(engineCommand_.first()).absolutePath() + "/../share/doc/lrlab", this);
    });
    addCommand(menu, "about", tr("&About lrlab"), {}, [this] {
        QMessageBox::about(this, tr("About lrlab"),
                           tr("<h3>lrlab %1</h3><p>Explore learning rate and momentum on a real model.</p>"
                              "<p>Free software under the GNU GPL, version 3 or later, with no warranty. "
                              "What you export is yours, with no conditions.</p>"
                              "<p>Built on Qt, LibTorch and QCustomPlot. Fashion-MNIST is by Han Xiao, "
                              "Kashif Rasul and Roland Vollgraf of Zalando Research.</p>")
                               .arg(version));
    });
}

} // namespace lrlab::ui
