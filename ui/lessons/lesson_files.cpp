#include "ui/lessons/lesson_files.h"

#include "core/base/files.h"
#include "core/base/yaml.h"
#include "ui/base/qt_text.h"
#include "ui/base/resources.h"

#include <QDir>

namespace lrlab::ui {

QList<LessonEntry> builtInLessons() {
    QList<LessonEntry> entries;
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
        // Not the whole lesson, whose data may be missing.
        const Json json = parseYaml(bytesOf(file.filePath()));
        entries.append({file.filePath(), qt(json.value("title", "")), qt(json.value("summary", ""))});
    }
    return entries;
}

Lesson loadLesson(const QString& path) {
    return path.startsWith(':') ? parseLesson(bytesOf(path)) : readLesson(path.toStdString());
}

void copyLesson(const QString& from, const QString& to) { writeFile(to.toStdString(), bytesOf(from)); }

} // namespace lrlab::ui
