#include "ui/window/menus.h"

#include "generated/version.h"
#include "ui/pages/page_tabs.h"
#include "ui/plotting/plot_image.h"
#include "ui/theme/theme.h"
#include "ui/widgets/commands.h"
#include "ui/window/manual_viewer.h"
#include "ui/window/window_parts.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace lrlab::ui {

void addEditMenu(WindowParts& parts) {
    QMenu* menu = parts.window.menuBar()->addMenu(QObject::tr("&Edit"));
    QAction* undo = parts.document.undoStack().createUndoAction(&parts.window, QObject::tr("&Undo"));
    QAction* redo = parts.document.undoStack().createRedoAction(&parts.window, QObject::tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    menu->addActions({undo, redo});
    menu->addSeparator();
    addCommand(menu, "copyImage", QObject::tr("&Copy Plot"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
               [&parts] { copyImage(parts.tabs->current().plot()); });
}

void addPageCommands(QMenu* menu, WindowParts& parts) {
    PageTabs* tabs = parts.tabs;
    for (int key = Qt::Key_1; const PageEntry& entry : tabs->entries()) {
        addCommand(menu, "", entry.menuText, Qt::CTRL | static_cast<Qt::Key>(key++), [tabs, id = entry.id] {
            tabs->showPage(id);
            tabs->current().setFocus();
        });
    }
    addCommand(menu, "", QObject::tr("Ne&xt Tab"), Qt::CTRL | Qt::Key_Tab, [tabs] { tabs->turn(1); });
    addCommand(menu, "", QObject::tr("Pre&vious Tab"), Qt::CTRL | Qt::SHIFT | Qt::Key_Tab,
               [tabs] { tabs->turn(-1); });
}

void addThemeCommands(QMenu* menu) {
    auto* themes = new QActionGroup(menu);
    for (const auto& [theme, name, text] :
         {std::tuple(Theme::System, "system", QObject::tr("&System Colours")),
          std::tuple(Theme::Light, "light", QObject::tr("&Light")),
          std::tuple(Theme::Dark, "dark", QObject::tr("&Dark"))}) {
        QAction* action = addCommand(menu, name, text, {}, [theme = theme] {
            saveTheme(theme);
            applyTheme(theme);
        });
        action->setCheckable(true);
        action->setChecked(theme == savedTheme());
        themes->addAction(action);
    }
}

void addHelpMenu(WindowParts& parts) {
    QMenu* menu = parts.window.menuBar()->addMenu(QObject::tr("&Help"));
    addCommand(menu, "guide", QObject::tr("&Quick Guide"), QKeySequence::HelpContents, [&parts] {
        QMessageBox::about(
            &parts.window, QObject::tr("Quick Guide"),
            QObject::tr(
                "<style>li { margin-bottom: 6px }</style>"
                "<ol><li><b>Find rate</b> draws loss against rate and confirms a peak. The <b>Map</b> page "
                "tries two settings at once, and <b>Tune</b> chooses the whole schedule.</li>"
                "<li>Choose a <b>Kind</b> of curve on the left, then drag its round handles or type in its "
                "fields. "
                "<b>Points</b> takes any shape, and <b>List</b> is drawn freehand.</li>"
                "<li>In a drag, Alt turns snapping off, Shift keeps to one axis and Esc cancels. The wheel "
                "zooms. "
                "With the keyboard, Ctrl+1 goes to the plot, an arrow key picks up the first handle and "
                "moves "
                "it, "
                "and Tab takes the next.</li>"
                "<li>Split the model into <b>groups</b> under the plot, by block for <b>layer decay</b>. "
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
                "<li><b>Export</b> the schedule to your own training code. Or drop your trainer's "
                "<b>config</b> on the window, drag, and save it back.</li></ol>"
                "<p>Help ▸ <b>Manual</b> has the rest.</p>"));
    });
    addCommand(menu, "showManual", QObject::tr("&Manual"), Qt::SHIFT | Qt::Key_F1,
               [&parts] { showManual(parts.programFolder() + "/../share/doc/lrlab", &parts.window); });
    addCommand(menu, "about", QObject::tr("&About lrlab"), {}, [&parts] {
        QMessageBox::about(
            &parts.window, QObject::tr("About lrlab"),
            QObject::tr("<h3>lrlab %1</h3><p>Explore learning rate and momentum on a real model.</p>"
                        "<p>Free software under the GNU GPL, version 3 or later, with no warranty. "
                        "What you export is yours, with no conditions.</p>"
                        "<p>Built on Qt, LibTorch and QCustomPlot. Fashion-MNIST is by Han Xiao, "
                        "Kashif Rasul and Roland Vollgraf of Zalando Research.</p>")
                .arg(version));
    });
}

} // namespace lrlab::ui
