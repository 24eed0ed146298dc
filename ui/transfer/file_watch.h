#pragma once

#include "ui/document/document.h"

#include <QDateTime>

namespace lrlab::ui {

class Banner;

/// Notices when another program changes the project's file. With no unsaved edits the window follows the
/// file, and otherwise it offers to. Either can be undone.
class FileWatch : public QObject {
    Q_OBJECT
public:
    FileWatch(Document& document, Banner& banner, QObject* parent);

private:
    void look();
    void load();
    /// The window has the only good copy, until the file is whole again.
    void markUnsaved();
    QString name() const;

    Document& document_;
    Banner& banner_;
    std::tuple<QString, qint64, QDateTime> seen_;
    /// What the document held when it was marked, if the user had made no edit.
    PlanPtr unedited_;
};

} // namespace lrlab::ui
