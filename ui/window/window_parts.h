#pragma once

#include "ui/lab/log_watch.h"
#include "ui/lab/recovery.h"
#include "ui/lab/replay.h"
#include "ui/schedule/ceiling_switch.h"
#include "ui/train/retrain_switch.h"
#include "ui/transfer/export_form.h"

class QMainWindow;

namespace lrlab::ui {

class Banner;
class DesignPanel;
class PageTabs;
class ProjectFiles;
class TaskSetup;

/// What a window's menus and commands work on. The widgets and the other pointers are the window's children.
struct WindowParts {
    /// `keepsWork` says whether unsaved work is worth bringing back after a crash.
    WindowParts(QMainWindow& frame, const QStringList& engineCommand, const QString& device,
                std::function<bool()> keepsWork);

    /// The folder of the built-in engine's program, beside which the installed files lie.
    QString programFolder() const;
    void offerUndo(const QString& text);

    QMainWindow& window;
    Document document;
    Lab lab;
    /// Before all else that follows the document, so that the lab knows the design that they ask it to train.
    QMetaObject::Connection designFollowed;
    /// The last design that was quick to train, on whose task a design with no model is tried.
    PlanPtr smallTask;
    /// Before the views, so that the engine hears of an edit before they draw it.
    RetrainSwitch retrain;
    CeilingSwitch ceiling;
    Replay replay;
    LogFollower logs;
    LogWatch logWatch;
    RunStore store;
    Recovery recovery;
    ExportChoices exportChoices;
    Banner* banner;
    ProjectFiles* files;
    TaskSetup* setup;
    DesignPanel* design;
    PageTabs* tabs;
};

} // namespace lrlab::ui
