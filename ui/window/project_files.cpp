#include "ui/window/project_files.h"

#include "core/base/input_error.h"
#include "core/project/project_file.h"
#include "ui/qt_text.h"
#include "ui/widgets/banner.h"
#include "ui/window/file_dialogs.h"

#include <QMessageBox>

namespace lrlab::ui {

ProjectFiles::ProjectFiles(Document& document, Banner& banner, QWidget* window)
    : QObject(window), document_(document), banner_(banner), window_(window) {}

void ProjectFiles::startNew(Project project) {
    if (mayDiscard()) {
        document_.reset(std::move(project));
        announceReplacement();
    }
}

bool ProjectFiles::openExample(const QString& resource) {
    QFile file(resource);
    if (!file.open(QFile::ReadOnly) || !mayDiscard()) {
        return false;
    }
    document_.reset(parseProject(file.readAll().toStdString()).project);
    announceReplacement();
    return true;
}

void ProjectFiles::chooseAndOpen() {
    const QString path =
        QFileDialog::getOpenFileName(window_, tr("Open Project"), QFileInfo(document_.path()).path(),
                                     tr("lrlab projects (*.json);;All files (*)"));
    if (!path.isEmpty() && mayDiscard()) {
        open(path);
    }
}

bool ProjectFiles::open(const QString& path) {
    try {
        document_.open(QFileInfo(path).absoluteFilePath());
    } catch (const std::exception& error) {
        banner_.showError(tr("Could not open %1: %2").arg(path, qt(error.what())));
        return false;
    }
    announceReplacement();
    return true;
}

void ProjectFiles::announceReplacement() {
    banner_.hide();
    if (const Strings& notices = document_.plan().notices; !notices.empty()) {
        constexpr std::size_t mostShown = 3;
        const QString more =
            notices.size() > mostShown ? tr("\n… and %1 more").arg(notices.size() - mostShown) : "";
        banner_.showNotice(
            qt(join({notices.begin(), notices.begin() + std::min(mostShown, notices.size())}, "\n")) + more);
    }
    emit replaced();
}

bool ProjectFiles::save() { return document_.path().isEmpty() ? saveAs() : saveTo(document_.path()); }

bool ProjectFiles::saveAs() {
    const QString path =
        askWhereToSave(window_, tr("Save Project"),
                       document_.path().isEmpty() ? "project.json" : document_.path(), tr("lrlab projects"));
    return !path.isEmpty() && saveTo(path);
}

bool ProjectFiles::saveTo(const QString& path) {
    try {
        const QString backup = document_.save(path);
        banner_.clearError();
        if (!backup.isEmpty()) {
            banner_.showNotice(
                tr("Saving does not keep comments, so the file as it was is now %1.").arg(backup));
        }
    } catch (const std::exception& error) {
        banner_.showError(
            tr("Not saved: %1. The project is still open here; try Save As.").arg(qt(error.what())));
        return false;
    }
    emit saved(path);
    return true;
}

bool ProjectFiles::mayDiscard() {
    if (!document_.modified()) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, tr("Unsaved Changes"),
                         tr("Save the changes to this project?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace lrlab::ui
