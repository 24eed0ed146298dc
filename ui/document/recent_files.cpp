#include "ui/document/recent_files.h"

#include <QDir>
#include <QSettings>

namespace lrlab::ui {
namespace {

constexpr const char* recentKey = "recent";
constexpr int mostRecent = 10;

} // namespace

QStringList recentEntries() { return QSettings().value(recentKey).toStringList(); }

void rememberRecent(const QString& entry) {
    QStringList entries = recentEntries();
    entries.removeAll(entry);
    entries.prepend(entry);
    QSettings().setValue(recentKey, entries.mid(0, mostRecent));
}

void clearRecent() { QSettings().remove(recentKey); }

QString startingFolder(const QString& projectPath) {
    for (const QString& path : QStringList{projectPath} + recentEntries()) {
        if (const QFileInfo file(path); file.isAbsolute() && file.dir().exists()) {
            return file.path();
        }
    }
    return QDir::currentPath();
}

} // namespace lrlab::ui
