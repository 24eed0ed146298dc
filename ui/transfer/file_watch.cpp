#include "ui/transfer/file_watch.h"

#include "core/base/input_error.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/banner.h"

#include <QApplication>
#include <QFileInfo>
#include <QTimer>

namespace lrlab::ui {

FileWatch::FileWatch(Document& document, Banner& banner, QObject* parent)
    : QObject(parent), document_(document), banner_(banner) {
    // Asking works on network drives too, and when an editor puts a new file in the old one's place.
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &FileWatch::look);
    timer->start(std::chrono::seconds(1));
}

QString FileWatch::name() const { return QFileInfo(document_.path()).fileName(); }

void FileWatch::look() {
    if (document_.path().isEmpty() || document_.previewing() || QApplication::activeModalWidget()) {
        return;
    }
    if (!document_.modified() || unedited_ != document_.sharedPlan()) {
        unedited_.reset();
    }
    const QFileInfo file(document_.path());
    const auto now = std::tuple(document_.path(), file.size(), file.lastModified());
    if (std::exchange(seen_, now) == now || !(unedited_ || document_.fileHasChanged())) {
        return;
    }
    if (!file.exists()) {
        markUnsaved();
        banner_.showError(
            tr("%1 has been moved or deleted. The project is still open here, and Save writes it again.")
                .arg(name()));
    } else if (document_.modified() && !unedited_) {
        banner_.showOffer(
            tr("Another program has changed %1, and you have unsaved changes here.").arg(name()),
            tr("Load the file"), [this] { load(); });
    } else {
        load();
    }
}

void FileWatch::markUnsaved() {
    if (!document_.modified()) {
        unedited_ = document_.sharedPlan();
    }
    document_.markUnsaved();
}

void FileWatch::load() {
    try {
        if (document_.followFile()) {
            banner_.showOffer(
                tr("Another program has changed %1, and this is now what it holds.").arg(name()), tr("Undo"),
                [this] { document_.undoStack().undo(); });
        } else {
            banner_.clearError();
        }
    } catch (const InputError& error) {
        markUnsaved();
        banner_.showError(tr("Another program has changed %1, and it can no longer be read: %2")
                              .arg(name(), qt(error.what())));
    }
}

} // namespace lrlab::ui
