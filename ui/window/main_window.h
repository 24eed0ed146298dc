#pragma once

#include "ui/window/window_parts.h"

#include <QMainWindow>

namespace lrlab::ui {

class ConfigActions;
class EditOffers;
class FileMenu;
class GroupPanel;
class LessonColumn;
class LogActions;
class LogPanel;
class Presentation;
class ProjectSession;
class RunActions;
class WaysIn;

/// The frame: menus, a toolbar and three columns around the pages.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// `engineCommand` starts an engine, such as `lrlab-cli serve`; `device` is as `--device` spells it.
    MainWindow(const QStringList& engineCommand, const QString& device);
    ~MainWindow() override;

    /// Opens `path`, or with none the starter project, and trains it if it is quick. Work on it that a crash
    /// left unsaved comes back; with no `path`, the newest such work does.
    void begin(const QString& path = {});
    /// As `begin`, with the project that was open last. With none, the starter comes with the ways in.
    void resume();
    /// Takes the size and columns that the last window to call this had when it closed.
    void rememberLayout();

    /// Opens a lesson in the window that has one, or else in a new one, so that no project is touched.
    void startLesson(const QString& path, std::size_t page = 0);
    bool hasLesson() const;

    const Document& document() const { return parts_.document; }
    Lab& lab() { return parts_.lab; }
    const Lab& lab() const { return parts_.lab; }
    const Recovery& recovery() const { return parts_.recovery; }
    PageTabs& tabs() const { return *parts_.tabs; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addMenus();
    QWidget* makeToolbar();
    QWidget* makeWorkspace();
    QWidget* makeRightColumn();
    void followMessages();
    void followLog();
    void followPresenting(bool presenting);
    /// Hides what an audience or a student has no use for.
    void fitPanels();
    void refreshTitle();
    MainWindow& lessonWindow();

    WindowParts parts_;
    LessonColumn* left_;
    LogPanel* log_;
    GroupPanel* groups_;
    WaysIn* waysIn_;
    std::unique_ptr<ProjectSession> session_;
    std::unique_ptr<LogActions> logActions_;
    std::unique_ptr<ConfigActions> configActions_;
    std::unique_ptr<FileMenu> fileMenu_;
    std::unique_ptr<RunActions> runActions_;
    std::unique_ptr<EditOffers> offers_;
    QWidget* toolbar_ = nullptr;
    Presentation* present_ = nullptr;
    QAction* showLeft_ = nullptr;
    QAction* showRight_ = nullptr;
    QAction* showLog_ = nullptr;
    bool remembersLayout_ = false;
};

} // namespace lrlab::ui
