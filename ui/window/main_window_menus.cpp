// The commands of the main window, menu by menu.
#include "generated/version.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"
#include "ui/window/export_dialog.h"
#include "ui/window/fine_tuning_example.h"
#include "ui/window/main_window.h"
#include "ui/window/project_files.h"

#include <QActionGroup>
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
    addCommand(menu, "new", tr("&New"), QKeySequence::New, [this] { files_->startNew(); });
    addCommand(menu, "open", tr("&Open…"), QKeySequence::Open, [this] { files_->chooseAndOpen(); });
    QMenu* examples = menu->addMenu(tr("Open E&xample"));
    for (const auto& [file, title] :
         {std::pair("fashion-mnist-layer-groups", tr("Fashion-MNIST with Layer Groups")),
          std::pair("muon-and-adamw", tr("Muon on the Matrices, AdamW on the Rest")),
          std::pair("adam-then-lbfgs", tr("Spirals: Adam, Then L-BFGS")),
          std::pair("fashion-mnist-cnn", tr("Fashion-MNIST with a CNN")), std::pair("spirals", tr("Spirals")),
          std::pair("rosenbrock", tr("Rosenbrock's Valley"))}) {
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
    menu->addSeparator();
    addCommand(menu, "save", tr("&Save"), QKeySequence::Save, [this] { files_->save(); });
    addCommand(menu, "saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
               [this] { files_->saveAs(); });
    export_ = addCommand(menu, "export", tr("&Export…"), Qt::CTRL | Qt::Key_E, [this] {
        auto* dialog = new ExportDialog(document_.sharedPlan(), document_.path(), this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    export_->setToolTip(tr("The schedule as PyTorch code or CSV"));
    menu->addSeparator();
    addCommand(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = document_.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    train_ = addCommand(menu, "train", tr("&Train"), Qt::CTRL | Qt::Key_R, [this] { train(); });
    train_->setIconText(tr("▶  Train"));
    train_->setToolTip(tr("Trains the model from the start under this design"));
    pause_ = addCommand(menu, "pause", tr("&Pause"), Qt::CTRL | Qt::Key_P,
                        [this] { lab_.setPaused(lab_.active() && !lab_.active()->paused()); });
    pause_->setToolTip(tr("Holds the run where it is, or lets it go on"));
    stop_ = addCommand(menu, "stop", tr("&Stop"), Qt::CTRL | Qt::Key_Period, [this] { lab_.stop(); });
    stop_->setToolTip(tr("Ends the run and keeps its curves"));
    menu->addSeparator();
    find_ = addCommand(menu, "findRate", tr("&Find Rate"), Qt::CTRL | Qt::Key_F, [this] { findRate(); });
    find_->setIconText(tr("Find rate"));
    find_->setToolTip(tr("Trains briefly at ever higher rates and suggests a peak"));
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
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
            tr("<ol><li><b>Find rate</b> draws loss against rate. Click the plot to set the peak.</li>"
               "<li>On the <b>Train</b> page, drag the round handles, or type in the fields on the left. "
               "Esc cancels a drag and Ctrl+Z undoes it. Choose the kind <b>List</b> to draw freehand.</li>"
               "<li>Split the model into <b>groups</b> in the table below, and drag layers between them. "
               "Each can have its own rate and optimizer, or be frozen. The <b>Layers</b> page shows how "
               "fast each moves.</li>"
               "<li><b>Train</b>, and compare with the earlier runs on the right.</li>"
               "<li><b>Export</b> the schedule to your own training code.</li></ol>"));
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
