#pragma once

#include "core/import/import.h"

#include <QString>

class QWidget;

namespace lrlab::ui {

/// Makes the attempt again and again, each time with the answer to what it asked. False when the user gives
/// up.
bool askUntilSettled(const std::function<void(const ImportOptions&)>& attempt, ImportOptions& options,
                     const QString& title, QWidget* window);

/// A command line, or the text of a config. Empty when the user cancels.
QString askForCommand(QWidget* window);

/// Imports what goes by `name`, and asks for what it leaves open. Empty when the user gives up; throws as
/// `import` does.
std::optional<Imported> importAsking(const std::function<Imported(const ImportOptions&)>& import,
                                     const QString& name, QWidget* window);

} // namespace lrlab::ui
