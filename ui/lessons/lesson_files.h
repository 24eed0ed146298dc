#pragma once

#include "core/lessons/lesson.h"

#include <QStringList>

// A lesson's path is a file's, or that of a built-in one among Qt's resources.
namespace lrlab::ui {

struct LessonEntry {
    QString path;
    QString title;
    QString summary;
};

/// In the order in which they build on each other.
QList<LessonEntry> builtInLessons();

/// Both throw an InputError or a runtime_error.
Lesson loadLesson(const QString& path);
void copyLesson(const QString& from, const QString& to);

} // namespace lrlab::ui
