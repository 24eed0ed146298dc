#pragma once

#include <QStringList>

// What was opened or saved last, in the user's settings. An entry is a project's absolute path, or the name
// of an example's command.
namespace lrlab::ui {

/// The newest first.
QStringList recentEntries();
void rememberRecent(const QString& entry);
void clearRecent();

/// Where a file dialog starts: beside the project, else beside the last one, else in the working folder.
QString startingFolder(const QString& projectPath);

} // namespace lrlab::ui
