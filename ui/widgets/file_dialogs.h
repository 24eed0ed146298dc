#pragma once

#include <QFileDialog>
#include <QFileInfo>

namespace lrlab::ui {

/// A path as it was typed, from the root. `~/` is the home folder.
inline QString absolutePath(const QString& typed) {
    return QFileInfo(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed).absoluteFilePath();
}

/// Empty when the user cancels. A name typed without an ending gets that of `suggestion`.
inline QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                              const QString& kindOfFile) {
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog dialog(parent, title, suggestion,
                       QString("%1 (*.%2);;%3 (*)").arg(kindOfFile, suffix, QObject::tr("All files")));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace lrlab::ui
