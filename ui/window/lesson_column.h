#pragma once

#include "ui/lessons/lesson_stage.h"
#include "ui/window/window_parts.h"

#include <QTabWidget>

namespace lrlab::ui {

class LessonPanel;

/// The left column, which has the design's form and in a lesson's window the lesson too; and the Lessons
/// menu.
class LessonColumn : public QTabWidget {
    Q_OBJECT
public:
    explicit LessonColumn(WindowParts& parts);

    void addMenu();
    void openLesson(const QString& path, Lesson lesson, std::size_t page);

    bool hasLesson() const { return !path_.isEmpty(); }
    const QString& lessonTitle() const { return title_; }
    /// The lesson's text is in front of the form.
    bool showsLesson() const { return hasLesson() && currentIndex() == 0; }
    bool isChangingScene() const { return stage_.isChangingScene(); }

signals:
    void lessonWanted(const QString& path, std::size_t page);

private:
    void listLessons(QAction* before);
    void copyLessonToEdit();
    void fitWidth();

    WindowParts& parts_;
    LessonPanel* lesson_;
    LessonStage stage_;
    QMenu* menu_ = nullptr;
    /// Empty unless this is a lesson's window.
    QString path_;
    QString title_;
};

} // namespace lrlab::ui
