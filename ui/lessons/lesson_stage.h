#pragma once

#include "core/lessons/lesson.h"
#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/pages/page_tabs.h"

#include <QAction>

namespace lrlab::ui {

/// Puts a lesson's scenes in a window of their own, through the commands that a user has.
class LessonStage : public QObject {
    Q_OBJECT
public:
    LessonStage(Document& document, Lab& lab, PageTabs& tabs, QAction& ceiling);

    /// For a new lesson, whose `pretraining` is trained when a scene first needs it.
    void setPretraining(std::optional<Project> pretraining);
    /// A scene that `continues` the last is an edit, which the student can undo.
    void show(const Scene& scene, bool continues);
    /// Empty while the project is as the scene gave it.
    std::optional<Project> editedProject() const;
    /// True while it is itself replacing the project.
    bool isChangingScene() const { return changing_; }

signals:
    /// It has reset the document.
    void replaced();
    void problem(const QString& message);

private:
    void replaceProject(const Project& project, bool continues);
    void present(const Scene& scene, bool continues);
    void followPretraining();
    void attempt(const std::function<void()>& act);

    Document& document_;
    Lab& lab_;
    PageTabs& tabs_;
    QAction& ceiling_;
    std::optional<Project> pretraining_;
    std::filesystem::path pretrained_;
    /// The scene that waits for the pretraining, and that run's number.
    std::optional<std::pair<Scene, int>> waiting_;
    /// As the last scene gave it.
    std::optional<Project> presented_;
    Duration::Unit axis_ = Duration::Unit::Steps;
    bool changing_ = false;
};

} // namespace lrlab::ui
