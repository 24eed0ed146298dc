#pragma once

#include "ui/document/recovery.h"
#include "ui/lab/replay.h"
#include "ui/window/ceiling_switch.h"
#include "ui/window/retrain_switch.h"

#include <QMainWindow>

class QTabWidget;

namespace lrlab::ui {

class Banner;
class DesignPanel;
class LessonPanel;
class LessonStage;
class LogPanel;
class PlotTabs;
class ProjectFiles;
class TaskSetup;
struct ExportChoices;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// `engineCommand` starts an engine, such as `lrlab-cli serve`; `device` is as `--device` spells it.
    MainWindow(const QStringList& engineCommand, const QString& device);
    ~MainWindow() override;

    /// Opens `path`, or with none the starter project, and trains it if it is quick. Work on it that a crash
    /// left unsaved comes back; with no `path`, the newest such work does.
    void begin(const QString& path = {});
    /// Takes the size and columns that the last window to call this had when it closed.
    void rememberLayout();

    /// Opens a lesson in the window that has one, or else in a new one, so that no project is touched.
    void startLesson(const QString& path, std::size_t page = 0);
    bool hasLesson() const { return !lessonPath_.isEmpty(); }

    const Document& document() const { return document_; }
    const Lab& lab() const { return lab_; }
    const Recovery& recovery() const { return recovery_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QAction* addCommand(QMenu* menu, const char* name, const QString& text, const QKeySequence& shortcut,
                        const std::function<void()>& act);
    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addLessonMenu();
    void addHelpMenu();
    QWidget* makeToolbar();
    QWidget* makeWorkspace();
    QWidget* makeLeftColumn();
    QWidget* makeRightColumn();
    void followFiles();
    void followOwnTask();
    void addOwnTaskCommands(QMenu* file, QMenu* examples);
    void addRecentMenu(QMenu* file, QMenu* examples);

    bool recover(const Leftover& leftover);
    void saveLayout() const;
    /// Asks about work in progress that is worth it. False when the user would rather let it run.
    bool mayInterrupt(bool closing);

    void arrangeColumns();
    void setPresenting(bool presenting);
    void copyLessonToEdit();

    void train();
    void tryOut();
    void announceRun();
    void replay(const RunEntry& entry);
    void findRate();
    void offerOldStepsAfter(const Plan& before);
    void offerEdit(const QString& text, const QString& button, const QString& undoLabel,
                   const Project& project);
    void offerUndo(const QString& text);
    void offerRateAfter(const Plan& before);
    void commitTyping();
    void refreshActions();
    void refreshTitle();

    QStringList engineCommand_;
    Document document_;
    Lab lab_;
    /// Before the views, so that the engine hears of an edit before they draw it.
    RetrainSwitch retrain_;
    CeilingSwitch ceiling_;
    Replay replay_;
    RunShelf shelf_;
    Recovery recovery_;
    Banner* banner_;
    ProjectFiles* files_;
    TaskSetup* setup_;
    LogPanel* log_;
    DesignPanel* design_;
    PlotTabs* plots_;
    /// The last design that was quick to train, on whose task a design with no model is tried.
    PlanPtr smallTask_;
    std::unique_ptr<ExportChoices> exportChoices_;
    QWidget* toolbar_ = nullptr;
    QTabWidget* left_ = nullptr;
    LessonPanel* lesson_ = nullptr;
    std::unique_ptr<LessonStage> stage_;
    /// Empty unless this is a lesson's window.
    QString lessonPath_;
    QString lessonTitle_;
    QMenu* lessonMenu_ = nullptr;
    QByteArray windowedGeometry_;
    bool remembersLayout_ = false;
    /// Since the lab was last idle.
    QElapsedTimer busy_;
    QAction* present_ = nullptr;
    QAction* showLeft_ = nullptr;
    QAction* showLog_ = nullptr;
    QAction* train_ = nullptr;
    QAction* try_ = nullptr;
    QAction* pause_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* pin_ = nullptr;
    QAction* replayNewest_ = nullptr;
    QAction* find_ = nullptr;
    QAction* export_ = nullptr;
};

} // namespace lrlab::ui
