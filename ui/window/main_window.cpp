#include "ui/window/main_window.h"

#include "ui/base/qt_text.h"
#include "ui/document/recent_files.h"
#include "ui/engines/device_menu.h"
#include "ui/engines/log_panel.h"
#include "ui/groups/group_panel.h"
#include "ui/lab/saved_engines.h"
#include "ui/lessons/lesson_files.h"
#include "ui/pages/page_tabs.h"
#include "ui/plotting/lane_stack.h"
#include "ui/runs/run_commands.h"
#include "ui/runs/run_panel.h"
#include "ui/train/train_page.h"
#include "ui/transfer/project_files.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/commands.h"
#include "ui/window/column_switch.h"
#include "ui/window/config_actions.h"
#include "ui/window/edit_offers.h"
#include "ui/window/file_menu.h"
#include "ui/window/lesson_column.h"
#include "ui/window/log_actions.h"
#include "ui/window/menus.h"
#include "ui/window/presentation.h"
#include "ui/window/project_session.h"
#include "ui/window/run_actions.h"
#include "ui/window/status_line.h"
#include "ui/window/ways_in.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDialog>
#include <QFileInfo>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

namespace lrlab::ui {

MainWindow::MainWindow(const QStringList& engineCommand, const QString& device)
    : parts_(*this, engineCommand, device, [this] { return !hasLesson() || !document().path().isEmpty(); }),
      left_(new LessonColumn(parts_)), log_(new LogPanel), groups_(new GroupPanel(parts_.document)),
      waysIn_(new WaysIn(parts_)), session_(std::make_unique<ProjectSession>(parts_)),
      logActions_(std::make_unique<LogActions>(parts_)),
      configActions_(std::make_unique<ConfigActions>(parts_)),
      offers_(std::make_unique<EditOffers>(parts_, [this] { return left_->isChangingScene(); })) {
    addMenus();
    keepShortcutsFromFields(menuBar());
    QBoxLayout* columns = makeBox(QBoxLayout::LeftToRight, {}, 0);
    columns->addWidget(left_);
    columns->addWidget(makeWorkspace(), 1);
    columns->addWidget(makeRightColumn());
    setCentralWidget(new QWidget);
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, centralWidget());
    rows->addWidget(toolbar_ = makeToolbar());
    rows->addLayout(columns, 1);
    setStatusBar(new StatusLine(parts_.document, parts_.lab));
    // With room for the title bar, which would push the status line off a small screen.
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(4, 32)));
    parts_.tabs->current().setFocus();

    followMessages();
    followLog();
    connect(left_, &LessonColumn::lessonWanted, this, &MainWindow::startLesson);
    connect(parts_.files, &ProjectFiles::lessonFound, this,
            [this](const QString& path) { startLesson(path); });
    connect(waysIn_, &WaysIn::lessonWanted, this, [this] { startLesson(builtInLessons().front().path); });
    connect(waysIn_, &WaysIn::logWanted, logActions_.get(), &LogActions::chooseAndOpen);
    connect(parts_.tabs, &PageTabs::pageChanged, this, &MainWindow::fitPanels);
    connect(left_, &QTabWidget::currentChanged, this, &MainWindow::fitPanels);
    connect(&parts_.document, &Document::changed, this, &MainWindow::fitPanels);
    connect(&parts_.document, &Document::fileStateChanged, this, &MainWindow::refreshTitle);
    refreshTitle();
}

MainWindow::~MainWindow() {
    parts_.store.flush();
    // The dialogs and panels refer to the document and the lab, so they go first.
    parts_.document.undoStack().disconnect();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
    delete parts_.setup;
    delete statusBar();
}

void MainWindow::begin(const QString& path) { session_->begin(path); }

void MainWindow::resume() {
    const bool isNewcomer = recentEntries().isEmpty();
    session_->resume();
    waysIn_->setVisible(isNewcomer && !parts_.document.modified());
}

bool MainWindow::hasLesson() const { return left_->hasLesson(); }

void MainWindow::addMenus() {
    fileMenu_ = std::make_unique<FileMenu>(parts_, *session_, *logActions_, *configActions_);
    addEditMenu(parts_);
    runActions_ = std::make_unique<RunActions>(parts_);
    QMenu* view = menuBar()->addMenu(tr("&View"));
    addPageCommands(view, parts_);
    view->addSeparator();
    view->addAction(present_ = new Presentation(*this));
    connect(present_, &Presentation::changing, this, &MainWindow::followPresenting);
    showLeft_ = addSwitch(view, "showLeft", tr("Le&ft Column"), Qt::Key_F9);
    showLeft_->setChecked(true);
    connect(showLeft_, &QAction::toggled, left_, &QWidget::setVisible);
    showRight_ = addSwitch(view, "showRight", tr("R&ight Column"), Qt::SHIFT | Qt::Key_F9);
    showRight_->setChecked(true);
    parts_.tabs->addCorners(new ColumnSwitch(*showLeft_, Qt::LeftEdge),
                            new ColumnSwitch(*showRight_, Qt::RightEdge));
    showLog_ = addSwitch(view, "showLog", tr("Lo&g"), Qt::CTRL | Qt::Key_J);
    view->addSeparator();
    addThemeCommands(view);
    left_->addMenu();
    addHelpMenu(parts_);
}

QWidget* MainWindow::makeToolbar() {
    QFrame* toolbar = makeFrame("toolbar");
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {14, 6, 12, 9}, 7, toolbar);
    runActions_->fillToolbar(row);
    row->addStretch(1);
    row->addWidget(new DeviceMenu(parts_.lab.engines()));
    row->addWidget(makeButton(fileMenu_->exportAction(), ""));
    return toolbar;
}

QWidget* MainWindow::makeWorkspace() {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    splitter->addWidget(parts_.tabs);
    splitter->addWidget(groups_);
    splitter->addWidget(log_);
    log_->hide();
    splitter->setStretchFactor(0, 1);
    connect(groups_, &GroupPanel::problem, parts_.banner, &Banner::showError);
    connect(groups_, &GroupPanel::retrained, this, [this](const QString& text) { parts_.offerUndo(text); });
    const auto share = [this, splitter] {
        const int table = groups_->sizeHint().height();
        const int log = log_->isHidden() ? 0 : log_->sizeHint().height();
        splitter->setSizes(
            {splitter->height() - splitter->handleWidth() * (log > 0 ? 2 : 1) - table - log, table, log});
    };
    connect(groups_, &GroupPanel::sizeHintChanged, splitter, share);
    connect(showLog_, &QAction::toggled, splitter, [this, share](bool shown) {
        log_->setVisible(shown);
        share();
    });
    auto* workspace = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 2, 0, 8}, 4, workspace);
    column->addWidget(splitter, 1);
    connect(showRight_, &QAction::toggled, column,
            [column](bool shown) { column->setContentsMargins(4, 2, shown ? 0 : 4, 8); });
    return workspace;
}

QWidget* MainWindow::makeRightColumn() {
    auto* runs = new RunPanel(parts_.document, parts_.lab, parts_.store, runActions_->cardActions());
    auto* column = new QStackedWidget;
    column->addWidget(runs);
    setWidthOfText(column, "AdamW · MLP 64, 32 · 1,874 steps", 56);
    const auto choose = [this, column, runs] {
        QWidget* own = parts_.tabs->current().sidePanel();
        if (own && column->indexOf(own) < 0) {
            column->addWidget(own);
        }
        column->setCurrentWidget(own ? own : runs);
    };
    connect(parts_.tabs, &PageTabs::pageChanged, column, choose);
    connect(&parts_.document, &Document::changed, column, choose);
    for (const Page* page : parts_.tabs->pages()) {
        connect(runs, &RunPanel::runPicked, page, &Page::showRun);
    }
    connect(runs, &RunPanel::runPicked, &parts_.logWatch, &LogWatch::pick);
    const RunCommands* commands = &runs->commands();
    connect(commands, &RunCommands::problem, parts_.banner, &Banner::showError);
    connect(commands, &RunCommands::notice, parts_.banner, &Banner::showNotice);
    connect(commands, &RunCommands::removed, this, [this](const QString& text) { parts_.offerUndo(text); });
    connect(commands, &RunCommands::replayWanted, runActions_.get(), &RunActions::replay);
    auto* side = new QWidget;
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, side);
    rows->addWidget(column, 1);
    rows->addWidget(waysIn_);
    connect(showRight_, &QAction::toggled, side, &QWidget::setVisible);
    return side;
}

void MainWindow::followMessages() {
    for (const Page* page : parts_.tabs->pages()) {
        connect(page, &Page::problem, parts_.banner, &Banner::showError);
        connect(page, &Page::notice, parts_.banner, &Banner::showNotice);
        connect(page, &Page::done, this,
                [this](const QString& text) { statusBar()->showMessage(text, 3000); });
        connect(page, &Page::undoOffered, this, [this](const QString& text) { parts_.offerUndo(text); });
        connect(page, &Page::replayWanted, runActions_.get(), &RunActions::replay);
    }
    connect(&parts_.lab, &Lab::problem, parts_.banner, &Banner::showError);
    connect(&parts_.lab, &Lab::notice, parts_.banner, &Banner::showNotice);
    connect(&parts_.retrain, &RetrainSwitch::problem, parts_.banner, &Banner::showError,
            Qt::QueuedConnection);
    connect(&parts_.lab, &Lab::engineChanged, this, [this] {
        if (const auto& hello = parts_.lab.work().hello(); hello && !hello->deviceNote.empty()) {
            parts_.banner->showNotice(
                tr("Training runs on %1. %2").arg(qt(hello->deviceName), qt(hello->deviceNote)));
        }
    });
    connect(&parts_.document.undoStack(), &QUndoStack::indexChanged, parts_.banner, &QWidget::hide);
    connect(parts_.tabs, &PageTabs::tabClicked, parts_.banner, &Banner::clearRemark);
}

void MainWindow::followLog() {
    connect(log_, &LogPanel::closeWanted, showLog_, &QAction::toggle);
    // It opens by itself for a script's first words, if the plots can spare the room, and for a traceback.
    connect(&parts_.lab.engines(), &Engines::logged, log_,
            [this, opened = false](const QString& text) mutable {
                log_->append(text);
                if (parts_.lab.engines().script().path.empty() || std::exchange(opened, true)) {
                    return;
                }
                if (height() >= 52 * fontMetrics().lineSpacing()) {
                    showLog_->setChecked(true);
                } else {
                    statusBar()->showMessage(tr("What the script prints is in View ▸ Log"), 8000);
                }
            });
    connect(&parts_.lab, &Lab::traced, log_, [this](const QString& traceback) {
        log_->append(traceback.trimmed() + '\n');
        showLog_->setChecked(true);
    });
}

void MainWindow::followPresenting(bool presenting) {
    for (Page* page : parts_.tabs->pages()) {
        page->setPresenting(presenting);
    }
    showLeft_->setChecked(!presenting || hasLesson());
    if (hasLesson() && present_->isCramped()) {
        showRight_->setChecked(!presenting);
    }
    fitPanels();
}

void MainWindow::fitPanels() {
    const bool uses = parts_.tabs->current().usesGroups();
    const bool isPlain = present_->isChecked() || left_->showsLesson();
    groups_->setPageUsesGroups(uses);
    groups_->setHidden(isPlain && (!uses || parts_.document.plan().groups.size() == 1));
    toolbar_->setHidden(present_->isChecked() && parts_.tabs->current().plays());
}

void MainWindow::refreshTitle() {
    const QString unsaved = hasLesson() ? tr("Lesson: %1").arg(left_->lessonTitle()) : tr("Untitled");
    setWindowTitle(
        (parts_.document.path().isEmpty() ? unsaved : QFileInfo(parts_.document.path()).fileName()) +
        "[*] – lrlab");
    setWindowModified(parts_.document.modified() && !(hasLesson() && parts_.document.path().isEmpty()));
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        present_->setChecked(false);
    }
    QMainWindow::keyPressEvent(event);
}

MainWindow& MainWindow::lessonWindow() {
    if (hasLesson()) {
        return *this;
    }
    for (QWidget* other : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<MainWindow*>(other);
            window && window->hasLesson() && window->isVisible()) {
            return *window;
        }
    }
    const Engines& engines = parts_.lab.engines();
    auto* window =
        new MainWindow(engines.builtIn(), engineName(engines.chosen()).empty() ? engines.chosen() : "auto");
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->show();
    return *window;
}

void MainWindow::startLesson(const QString& path, std::size_t page) {
    Lesson lesson;
    try {
        lesson = loadLesson(path);
    } catch (const std::exception& error) {
        parts_.banner->showError(
            tr("Could not open the lesson %1: %2").arg(QFileInfo(path).fileName(), qt(causeOf(error))));
        return;
    }
    MainWindow& host = lessonWindow();
    host.raise();
    host.activateWindow();
    if (!host.document().path().isEmpty() && !host.parts_.files->mayDiscard()) {
        return;
    }
    host.showLeft_->setChecked(true);
    host.left_->openLesson(path, std::move(lesson), page);
    if (&host != this && present_->isChecked()) {
        present_->setChecked(false);
        host.present_->setChecked(true);
    }
}

void MainWindow::rememberLayout() {
    remembersLayout_ = true;
    const QSettings settings;
    restoreGeometry(settings.value("layout/geometry").toByteArray());
    showLeft_->setChecked(settings.value("layout/left", true).toBool());
    showRight_->setChecked(settings.value("layout/right", true).toBool());
    parts_.tabs->page<TrainPage>().lanes().restore(settings.value("layout/lanes").toMap());
    showLog_->setChecked(settings.value("layout/log", false).toBool());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    commitTyping();
    event->setAccepted(session_->mayClose(hasLesson()));
    if (!event->isAccepted()) {
        return;
    }
    if (remembersLayout_ && !present_->isChecked()) {
        QSettings settings;
        settings.setValue("layout/geometry", saveGeometry());
        settings.setValue("layout/left", showLeft_->isChecked());
        settings.setValue("layout/right", showRight_->isChecked());
        settings.setValue("layout/lanes", parts_.tabs->page<TrainPage>().lanes().saved());
        settings.setValue("layout/log", showLog_->isChecked());
    }
    present_->setChecked(false);
}

} // namespace lrlab::ui
