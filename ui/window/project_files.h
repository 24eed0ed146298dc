#pragma once

#include "ui/document/document.h"

class QWidget;

namespace lrlab::ui {

class Banner;

/// Opening and saving, with the questions that keep unsaved work from being lost.
class ProjectFiles : public QObject {
    Q_OBJECT
public:
    ProjectFiles(Document& document, Banner& banner, QWidget* window);

    void startNew(Project project);
    /// False when the user keeps the current project.
    bool openExample(const QString& resource);
    void chooseAndOpen();
    /// A file that cannot be opened is reported, and the current project stays.
    bool open(const QString& path);
    bool save();
    bool saveAs();
    /// Offers to save. False when the user would rather keep the project open.
    bool mayDiscard();

signals:
    /// Another project took the place of the last.
    void replaced();
    void saved(const QString& path);

private:
    bool saveTo(const QString& path);
    void announceReplacement();

    Document& document_;
    Banner& banner_;
    QWidget* window_;
};

} // namespace lrlab::ui
