#include "ui/window/work_dialog.h"

#include "ui/base/qt_text.h"

#include <QApplication>
#include <QProgressBar>

namespace lrlab::ui {

bool WorkDialog::show(const std::string& activity, double share) {
    constexpr int notches = 1000;
    if (!dialog_) {
        dialog_ = new QProgressDialog(sentence(qt(activity)) + "…", QObject::tr("Stop"), 0, notches,
                                      QApplication::activeWindow());
        dialog_->setObjectName("longWork");
        dialog_->setWindowModality(Qt::ApplicationModal);
        dialog_->findChild<QProgressBar*>()->setTextVisible(false);
        dialog_->show();
    }
    // The dialog's own setValue would also let the engines' events in, into the middle of the work.
    dialog_->findChild<QProgressBar*>()->setValue(static_cast<int>(notches * share));
    QApplication::processEvents(QEventLoop::ExcludeSocketNotifiers);
    return dialog_ && !dialog_->wasCanceled();
}

void WorkDialog::hide() { delete dialog_; }

} // namespace lrlab::ui
