#include "ui/window/lesson_column.h"

#include "ui/base/qt_text.h"
#include "ui/design/design_panel.h"
#include "ui/lessons/lesson_files.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/theme/theme.h"
#include "ui/transfer/project_files.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/file_dialogs.h"

#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QShortcut>
#include <QTabBar>

namespace lrlab::ui {

LessonColumn::LessonColumn(WindowParts& parts)
    : QTabWidget(&parts.window), parts_(parts),
      lesson_(
          new LessonPanel([this] { return parts_.document.path().isEmpty() || parts_.files->mayDiscard(); },
                          [this] { return stage_.editedProject(); })),
      stage_(parts.document, parts.lab, *parts.tabs, parts.ceiling) {
    setDocumentMode(true);
    tabBar()->setObjectName("columns");
    tabBar()->setDrawBase(false);
    setTabBarAutoHide(true);
    tabBar()->setAccessibleName(tr("Left column"));
    setTabToolTip(addTab(parts_.design, tr("Settings")), tr("The task, the optimizer and the curves"));
    lesson_->setParent(this);
    lesson_->hide();
    followTypeScale(this, [this] { fitWidth(); });

    connect(lesson_, &LessonPanel::sceneWanted, &stage_, &LessonStage::show);
    connect(lesson_, &LessonPanel::resetWanted, this, [this] { emit lessonWanted(path_, lesson_->page()); });
    connect(lesson_, &LessonPanel::finished, this, [this] {
        emit menu_->aboutToShow();
        menu_->popup(
            lesson_->mapToGlobal(lesson_->rect().bottomRight() - QPoint(0, menu_->sizeHint().height())));
    });
    connect(&stage_, &LessonStage::problem, parts_.banner, &Banner::showError);
    connect(&stage_, &LessonStage::replaced, this, [this] {
        parts_.banner->hide();
        emit parts_.files->replaced();
    });
    // Once the user opens a project here, the window is theirs, and the next lesson gets another.
    connect(&parts_.document, &Document::aboutToReset, this, [this] {
        if (hasLesson() && !stage_.isChangingScene()) {
            path_.clear();
            stage_.setPretraining({});
            removeTab(0);
            fitWidth();
        }
    });
    new QShortcut(Qt::Key_PageDown, lesson_, lesson_, &LessonPanel::advance);
    new QShortcut(Qt::Key_PageUp, lesson_, lesson_, &LessonPanel::goBack);
}

void LessonColumn::addMenu() {
    menu_ = parts_.window.menuBar()->addMenu(tr("&Lessons"));
    menu_->setObjectName("lessons");
    menu_->setToolTipsVisible(true);
    QAction* separator = menu_->addSeparator();
    // Their titles take parsing, which a window that is opening need not wait for.
    connect(
        menu_, &QMenu::aboutToShow, this, [this, separator] { listLessons(separator); },
        Qt::SingleShotConnection);
    addCommand(menu_, "openLesson", tr("&Open Lesson File…"), {}, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, tr("Open Lesson"), {},
                                                              tr("Lessons (*.yaml *.yml);;All files (*)"));
            !path.isEmpty()) {
            emit lessonWanted(path, 0);
        }
    });
    QAction* copy =
        addCommand(menu_, "copyLesson", tr("&Copy This Lesson to Edit…"), {}, [this] { copyLessonToEdit(); });
    connect(menu_, &QMenu::aboutToShow, copy, [this, copy] { copy->setEnabled(hasLesson()); });
}

void LessonColumn::listLessons(QAction* before) {
    for (int number = 0; const LessonEntry& entry : builtInLessons()) {
        ++number;
        QAction* action = addCommand(menu_, QString("lesson%1").arg(number),
                                     QString("%1.  %2").arg(number).arg(entry.title), {},
                                     [this, path = entry.path] { emit lessonWanted(path, 0); });
        action->setToolTip(toolTipText(entry.summary));
        menu_->insertAction(before, action);
    }
}

void LessonColumn::openLesson(const QString& path, Lesson lesson, std::size_t page) {
    if (indexOf(lesson_) < 0) {
        insertTab(0, lesson_, tr("Lesson"));
        setTabToolTip(0, tr("The lesson's text and questions"));
    }
    path_ = path;
    title_ = qt(lesson.title);
    setCurrentIndex(0);
    fitWidth();
    stage_.setPretraining(lesson.pretraining);
    lesson_->open(std::move(lesson), page);
}

void LessonColumn::copyLessonToEdit() {
    const QString path =
        hasLesson() ? askWhereToSave(this, tr("Copy Lesson"), QFileInfo(path_).fileName(), tr("Lessons"))
                    : QString();
    try {
        if (!path.isEmpty()) {
            copyLesson(path_, path);
            path_ = path;
            parts_.banner->showNotice(
                tr("This window now shows %1. Change it in any text editor, and press Reset "
                   "to see the result.")
                    .arg(path));
        }
    } catch (const std::exception& error) {
        parts_.banner->showError(tr("The lesson was not copied: %1.").arg(qt(causeOf(error))));
    }
}

void LessonColumn::fitWidth() {
    const QFontMetrics metrics(QApplication::font());
    setFixedWidth(std::max(metrics.horizontalAdvance("Validate every Mirror the rate") + 86,
                           hasLesson() ? metrics.horizontalAdvance(QString(40, 'n')) : 0));
}

} // namespace lrlab::ui
