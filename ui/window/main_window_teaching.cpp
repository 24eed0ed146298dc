// Lessons, which run in a window of their own, and the presentation mode.
#include "ui/design/design_panel.h"
#include "ui/lab/saved_engines.h"
#include "ui/lessons/lesson_files.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/lessons/lesson_stage.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/window/file_dialogs.h"
#include "ui/window/main_window.h"
#include "ui/window/project_files.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenuBar>
#include <QScreen>
#include <QShortcut>
#include <QStatusBar>
#include <QTabWidget>

namespace lrlab::ui {
namespace {

/// The window is laid out as if the screen were no larger than this.
constexpr QSizeF presentedSize(1180, 660);

/// A new size climbs one layout at each turn of the event loop.
void settleLayouts() {
    constexpr int deepestNesting = 16;
    for (int level = 0; level < deepestNesting; ++level) {
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

} // namespace

void MainWindow::addLessonMenu() {
    QMenu* menu = lessonMenu_ = menuBar()->addMenu(tr("&Lessons"));
    menu->setToolTipsVisible(true);
    menuBar()->setCornerWidget(makeLabel("muted", tr("Space plays · Page Down goes on · Esc leaves   ")));
    menuBar()->cornerWidget()->hide();
    for (int number = 0; const LessonEntry& entry : builtInLessons()) {
        ++number;
        addCommand(menu, qPrintable(QString("lesson%1").arg(number)),
                   QString("%1.  %2").arg(number).arg(entry.title), {},
                   [this, path = entry.path] { startLesson(path); })
            ->setToolTip(toolTipText(entry.summary));
    }
    menu->addSeparator();
    addCommand(menu, "openLesson", tr("&Open Lesson File…"), {}, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, tr("Open Lesson"), {},
                                                              tr("Lessons (*.yaml *.yml);;All files (*)"));
            !path.isEmpty()) {
            startLesson(path);
        }
    });
    QAction* copy =
        addCommand(menu, "copyLesson", tr("&Copy This Lesson to Edit…"), {}, [this] { copyLessonToEdit(); });
    connect(menu, &QMenu::aboutToShow, copy, [this, copy] { copy->setEnabled(hasLesson()); });
}

QWidget* MainWindow::makeLeftColumn() {
    lesson_ = new LessonPanel([this] { return document_.path().isEmpty() || files_->mayDiscard(); });
    stage_ = std::make_unique<LessonStage>(document_, lab_, *plots_, ceiling_);
    left_ = new QTabWidget(this);
    left_->setDocumentMode(true);
    left_->tabBar()->setObjectName("columns");
    left_->tabBar()->setDrawBase(false);
    left_->setTabBarAutoHide(true);
    left_->tabBar()->setAccessibleName(tr("Left column"));
    left_->setTabToolTip(left_->addTab(design_, tr("Settings")),
                         tr("The task, the optimizer and the curves"));
    lesson_->setParent(left_);
    lesson_->hide();
    followTypeScale(left_, [this] { arrangeColumns(); });
    connect(plots_, &PlotTabs::pageChanged, this, &MainWindow::arrangeColumns);

    connect(lesson_, &LessonPanel::sceneWanted, stage_.get(), &LessonStage::show);
    connect(lesson_, &LessonPanel::resetWanted, this, [this] { startLesson(lessonPath_, lesson_->page()); });
    connect(lesson_, &LessonPanel::finished, this, [this] {
        lessonMenu_->popup(lesson_->mapToGlobal(lesson_->rect().bottomRight() -
                                                QPoint(0, lessonMenu_->sizeHint().height())));
    });
    connect(stage_.get(), &LessonStage::problem, banner_, &Banner::showError);
    connect(stage_.get(), &LessonStage::replaced, this, [this] {
        banner_->hide();
        emit files_->replaced();
        plots_->askForRoom();
    });
    connect(left_, &QTabWidget::currentChanged, plots_, &PlotTabs::askForRoom);
    // Once the user opens a project here, the window is theirs, and the next lesson gets another.
    connect(&document_, &Document::aboutToReset, this, [this] {
        if (hasLesson() && !stage_->isChangingScene()) {
            lessonPath_.clear();
            stage_->setPretraining({});
            left_->removeTab(0);
            arrangeColumns();
        }
    });
    new QShortcut(Qt::Key_PageDown, lesson_, lesson_, &LessonPanel::advance);
    new QShortcut(Qt::Key_PageUp, lesson_, lesson_, &LessonPanel::goBack);
    return left_;
}

void MainWindow::startLesson(const QString& path, std::size_t page) {
    Lesson lesson;
    try {
        lesson = loadLesson(path);
    } catch (const std::exception& error) {
        banner_->showError(
            tr("Could not open the lesson %1: %2").arg(QFileInfo(path).fileName(), qt(error.what())));
        return;
    }
    MainWindow* host = hasLesson() ? this : nullptr;
    for (QWidget* other : QApplication::topLevelWidgets()) {
        auto* window = qobject_cast<MainWindow*>(other);
        host = !host && window && window->hasLesson() && window->isVisible() ? window : host;
    }
    if (!host) {
        host = new MainWindow(engineCommand_,
                              engineName(lab_.engines().chosen()).empty() ? lab_.engines().chosen() : "auto");
        host->setAttribute(Qt::WA_DeleteOnClose);
        host->left_->insertTab(0, host->lesson_, tr("Lesson"));
        host->left_->setTabToolTip(0, tr("The lesson's text and questions"));
        host->show();
    }
    host->raise();
    host->activateWindow();
    if (!host->document_.path().isEmpty() && !host->files_->mayDiscard()) {
        return;
    }
    host->lessonPath_ = path;
    host->lessonTitle_ = qt(lesson.title);
    if (host != this && present_->isChecked()) {
        present_->setChecked(false);
        host->present_->setChecked(true);
    }
    host->showLeft_->setChecked(true);
    host->left_->setCurrentIndex(0);
    host->arrangeColumns();
    host->stage_->setPretraining(lesson.pretraining);
    host->lesson_->open(std::move(lesson), page);
}

void MainWindow::copyLessonToEdit() {
    const QString path = hasLesson() ? askWhereToSave(this, tr("Copy Lesson"),
                                                      QFileInfo(lessonPath_).fileName(), tr("Lessons"))
                                     : QString();
    try {
        if (!path.isEmpty()) {
            copyLesson(lessonPath_, path);
            lessonPath_ = path;
            banner_->showNotice(tr("This window now shows %1. Change it in any text editor, and press Reset "
                                   "to see the result.")
                                    .arg(path));
        }
    } catch (const std::exception& error) {
        banner_->showError(tr("The lesson was not copied: %1.").arg(qt(error.what())));
    }
}

void MainWindow::arrangeColumns() {
    const QFontMetrics metrics(QApplication::font());
    left_->setFixedWidth(std::max(metrics.horizontalAdvance("Validate every Mirror the rate") + 86,
                                  hasLesson() ? metrics.horizontalAdvance(QString(40, 'n')) : 0));
    if (toolbar_) {
        toolbar_->setHidden(present_->isChecked() && plots_->page() == PlotTabs::Landscape);
    }
    left_->setVisible(showLeft_->isChecked());
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        present_->setChecked(false);
    }
    QMainWindow::keyPressEvent(event);
}

void MainWindow::setPresenting(bool presenting) {
    const QSizeF room = screen()->size();
    const double fitting =
        std::min(room.width() / presentedSize.width(), room.height() / presentedSize.height());
    statusBar()->setHidden(presenting);
    plots_->setPresenting(presenting);
    showLeft_->setChecked(!presenting || hasLesson());
    // The type is that of every window, so the others grow with it too.
    for (QWidget* other : QApplication::topLevelWidgets()) {
        auto* window = qobject_cast<MainWindow*>(other);
        if (window && presenting && window->windowedGeometry_.isEmpty()) {
            window->windowedGeometry_ = window->saveGeometry();
        } else if (window && !presenting) {
            // Once the columns have shrunk, which would hold the window large until then.
            QTimer::singleShot(100, window, [window] {
                if (typeScale() == 1) {
                    settleLayouts();
                    window->restoreGeometry(std::exchange(window->windowedGeometry_, {}));
                }
            });
        }
    }
    setTypeScale(presenting ? std::max(fitting, 1.05) : 1);
    if (presenting) {
        showFullScreen();
    } else if (isVisible()) {
        showNormal();
    }
    menuBar()->cornerWidget()->setVisible(presenting);
}

} // namespace lrlab::ui
