#pragma once

#include "ui/window/window_parts.h"

class QMenu;

namespace lrlab::ui {

class ConfigActions;
class LogActions;
class ProjectSession;

class FileMenu : public QObject {
    Q_OBJECT
public:
    FileMenu(WindowParts& parts, ProjectSession& session, LogActions& logs, ConfigActions& configs);

    QAction* exportAction() const { return export_; }

private:
    void addExamples(QMenu* examples);
    void addRecentMenu(QMenu* file, QMenu* examples);
    void addOutputs(QMenu* menu);

    WindowParts& parts_;
    ProjectSession& session_;
    QAction* export_ = nullptr;
};

} // namespace lrlab::ui
