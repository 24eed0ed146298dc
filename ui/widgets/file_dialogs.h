#pragma once

#include <QFileDialog>
#include <QFileInfo>

namespace lrlab::ui {

/// A path as it was typed, from the root. `~/` is the home folder.
inline QString absolutePath(const QString& typed) {
    return QFileInfo(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed).absoluteFilePath();
}

/// Has a say in every file that is saved from its window.
class OutputGuard : public QObject {
    Q_OBJECT
public:
    /// Throws an InputError for a file that may not be written.
    using Check = std::function<void(const QString& path)>;

    OutputGuard(QWidget* window, Check check) : QObject(window), check_(std::move(check)) {}

    /// Runs the dialog until the user cancels, which gives an empty path, or chooses a file that the guard of
    /// its window allows. `own` is allowed anyway.
    static QString ask(QFileDialog& dialog, const QString& own = {});

private:
    Check check_;
};

/// As `OutputGuard::ask`. A name typed without an ending gets that of `suggestion`.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& kindOfFile, const QString& own = {});

} // namespace lrlab::ui
