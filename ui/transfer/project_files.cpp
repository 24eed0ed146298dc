#include "ui/transfer/project_files.h"

#include "core/base/input_error.h"
#include "core/data/own_data.h"
#include "core/import/loss_curve.h"
#include "core/import/sniff.h"
#include "core/lessons/lesson.h"
#include "core/logs/log_search.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"
#include "ui/base/qt_text.h"
#include "ui/base/resources.h"
#include "ui/document/recent_files.h"
#include "ui/transfer/import_questions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file_dialogs.h"

#include <QApplication>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QTimer>

namespace lrlab::ui {
namespace {

bool isProjectFile(const QString& path) {
    try {
        readProject(path.toStdString());
    } catch (const InputError&) {
        return false;
    }
    return true;
}

/// A log with steps is a schedule to import, even if its rate only rises.
bool isRangeTest(const QString& path) {
    try {
        return !readLossCurve(path.toStdString()).hasSteps;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

ProjectFiles::ProjectFiles(Document& document, Banner& banner, QWidget* window)
    : QObject(window), document_(document), banner_(banner), window_(window) {
    window->setAcceptDrops(true);
    // On the application, since text fields would otherwise take a file's name as text.
    qApp->installEventFilter(this);
    new OutputGuard(window, [this](const QString& path) {
        requireUnread(path.toStdString(), document_.project(), document_.path().toStdString());
        if (isOpenElsewhere_ && isProjectFile(path) && isOpenElsewhere_(path)) {
            throw InputError("",
                             cat(path.toStdString(), " is open in another window, with its runs; close that "
                                                     "or choose another name"));
        }
    });
}

void ProjectFiles::startNew(Project project) {
    if (mayDiscard()) {
        document_.reset(std::move(project));
        announceReplacement({}, document_.plan().notices);
    }
}

bool ProjectFiles::openExample(const QString& resource) {
    if (!mayDiscard()) {
        return false;
    }
    document_.reset(parseProject(bytesOf(resource)).project);
    announceReplacement({}, document_.plan().notices);
    return true;
}

void ProjectFiles::openCopy(const QString& path) {
    try {
        startNew(relocated(readProject(QFileInfo(path).canonicalFilePath().toStdString()).project, {}));
    } catch (const InputError& error) {
        banner_.showError(tr("Could not open %1: %2").arg(path, qt(error.what())));
    }
}

void ProjectFiles::chooseAndOpen() {
    const QString path =
        QFileDialog::getOpenFileName(window_, tr("Open Project"), startingFolder(document_.path()),
                                     tr("lrlab projects (*.json *.lrlab);;All files (*)"));
    if (!path.isEmpty() && mayDiscard()) {
        open(path);
    }
}

bool ProjectFiles::open(const QString& path) {
    try {
        document_.open(QFileInfo(path).absoluteFilePath());
    } catch (const std::exception& error) {
        banner_.showError(tr("Could not open %1: %2").arg(path, qt(causeOf(error))));
        return false;
    }
    announceReplacement({}, document_.plan().notices);
    return true;
}

void ProjectFiles::chooseAndImport() {
    const QString path =
        QFileDialog::getOpenFileName(window_, tr("Import Schedule"), startingFolder(document_.path()),
                                     tr("Configs, logs, tables and exports (*.json *.jsonl *.yaml *.yml "
                                        "*.toml *.sh *.csv *.tsv *.txt *.py);;All files (*)"));
    if (!path.isEmpty()) {
        takeSchedule(path);
    }
}

void ProjectFiles::take(const QString& path) {
    const QFileInfo file(path);
    const std::string whole = file.absoluteFilePath().toStdString();
    if (looksLikeLog(whole)) {
        emit logFound(QDir::cleanPath(qt(whole)), false);
        return;
    }
    const std::optional<Spec> data = file.exists() ? recogniseData(whole) : std::nullopt;
    if (file.isDir() && !data) {
        banner_.showError(
            tr("Found no log and no data in %1. A folder of data should hold a folder of images for "
               "each class, or MNIST's or CIFAR's files.")
                .arg(path));
    } else if (data && !looksLikeSchedule(whole)) {
        emit dataFound(*data);
    } else if (file.isFile() && file.suffix() == "py" && !looksLikeSchedule(whole)) {
        emit scriptFound(qt(whole));
    } else {
        takeSchedule(path);
    }
}

void ProjectFiles::takeSchedule(const QString& path) {
    if (isProjectFile(path)) {
        if (mayDiscard()) {
            open(path);
        }
        return;
    }
    if (isLessonFile(path.toStdString())) {
        emit lessonFound(path);
        return;
    }
    if (isRangeTest(path)) {
        emit curveFound(path);
        return;
    }
    if (import([&](const ImportOptions& options) { return importFile(path.toStdString(), options); },
               QFileInfo(path).fileName()) &&
        looksLikeLog(path.toStdString())) {
        emit logFound(QFileInfo(path).absoluteFilePath(), true);
    }
}

bool ProjectFiles::import(const std::function<Imported(const ImportOptions&)>& read,
                          const QString& name) try {
    std::optional<Imported> imported = importAsking(read, name, window_);
    if (!imported || !mayDiscard()) {
        return false;
    }
    emit aboutToImport();
    document_.reset(std::move(imported->project));
    announceReplacement(tr("Imported %1 as %2.").arg(name, qt(imported->source)), imported->notices);
    emit this->imported(imported->exportTarget);
    return true;
} catch (const std::exception& error) {
    banner_.showError(tr("Could not import %1: %2").arg(name, qt(causeOf(error))));
    return false;
}

bool ProjectFiles::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove &&
        event->type() != QEvent::Drop) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    const QWidget* target = qobject_cast<QWidget*>(watched);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (!target || target->window() != window_ || urls.isEmpty() || !urls.first().isLocalFile()) {
        return false;
    }
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (event->type() == QEvent::Drop && urls.size() > 1) {
        banner_.showError(tr("Drop one file at a time; these are %1.").arg(urls.size()));
    } else if (event->type() == QEvent::Drop) {
        // Later, so that a question does not hold up the program that the file came from.
        QTimer::singleShot(0, this, [this, path = urls.first().toLocalFile()] { take(path); });
    }
    return true;
}

void ProjectFiles::announceReplacement(const QString& opening, const Strings& notices) {
    constexpr std::size_t mostShown = 8;
    QStringList lines{opening};
    for (std::size_t i = 0; i < std::min(mostShown, notices.size()); ++i) {
        lines << (opening.isEmpty() ? QString() : "• ") + qt(notices[i]);
    }
    if (notices.size() > mostShown) {
        lines << tr("… and %1 more").arg(notices.size() - mostShown);
    }
    banner_.hide();
    if (const QString text = lines.join('\n').trimmed(); !text.isEmpty()) {
        banner_.showNotice(text);
    }
    emit opened();
    emit replaced();
}

bool ProjectFiles::save() {
    if (document_.path().isEmpty()) {
        return saveAs();
    }
    if (!document_.fileHasChanged() || !QFile::exists(document_.path())) {
        return saveTo(document_.path());
    }
    QMessageBox question(QMessageBox::Warning, tr("The File Has Changed"),
                         tr("Another program has changed %1. Saving over it would lose those changes.")
                             .arg(QFileInfo(document_.path()).fileName()),
                         QMessageBox::Save | QMessageBox::Ignore | QMessageBox::Cancel, window_);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Save)->setText(tr("Save As…"));
    question.button(QMessageBox::Ignore)->setText(tr("Save Over It"));
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    return answer == QMessageBox::Ignore ? saveTo(document_.path()) : answer == QMessageBox::Save && saveAs();
}

bool ProjectFiles::saveAs() {
    const QString path =
        askWhereToSave(window_, tr("Save Project"),
                       document_.path().isEmpty() ? startingFolder({}) + "/project.json" : document_.path(),
                       tr("lrlab projects"), document_.path());
    return !path.isEmpty() && saveTo(path);
}

bool ProjectFiles::saveTo(const QString& path) {
    emit aboutToSave();
    try {
        const QString backup = document_.save(path);
        banner_.clearError();
        if (!backup.isEmpty()) {
            banner_.showNotice(
                tr("Saving does not keep comments, so the file as it was is now %1.").arg(backup));
        }
    } catch (const std::exception& error) {
        banner_.showError(
            tr("Not saved: %1. The project is still open here; try Save As.").arg(qt(causeOf(error))));
        return false;
    }
    emit saved(path);
    return true;
}

bool ProjectFiles::offerToSave(const std::function<bool()>& wouldLoseRuns) {
    const bool withRuns = wouldLoseRuns();
    if (!document_.modified() && !withRuns) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, tr("Unsaved Changes"),
                         withRuns ? tr("Save this project, with its runs?")
                                  : tr("Save the changes to this project?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save() && !wouldLoseRuns());
}

} // namespace lrlab::ui
