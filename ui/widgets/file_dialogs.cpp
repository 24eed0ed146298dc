#include "ui/widgets/file_dialogs.h"

#include "core/base/input_error.h"
#include "ui/base/qt_text.h"

#include <QMessageBox>

namespace lrlab::ui {

QString OutputGuard::ask(QFileDialog& dialog, const QString& own) {
    const OutputGuard* guard = nullptr;
    for (const QObject* above = &dialog; above && !guard; above = above->parent()) {
        guard = above->findChild<OutputGuard*>({}, Qt::FindDirectChildrenOnly);
    }
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    while (dialog.exec() == QDialog::Accepted) {
        const QString path = dialog.selectedFiles().value(0);
        try {
            if (guard && (own.isEmpty() || QFileInfo(path) != QFileInfo(own))) {
                guard->check_(path);
            }
            return path;
        } catch (const InputError& error) {
            QMessageBox refusal(QMessageBox::Warning, tr("Not Saved"), qt(error.what()) + '.',
                                QMessageBox::Ok, dialog.parentWidget());
            refusal.setTextFormat(Qt::PlainText);
            refusal.exec();
        }
    }
    return {};
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& kindOfFile, const QString& own) {
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog dialog(parent, title, suggestion,
                       QString("%1 (*.%2);;%3 (*)").arg(kindOfFile, suffix, QObject::tr("All files")));
    dialog.setDefaultSuffix(suffix);
    return OutputGuard::ask(dialog, own);
}

} // namespace lrlab::ui
