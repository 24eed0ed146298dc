#pragma once

#include "core/import/import.h"

#include <QString>

class QWidget;

namespace lrlab::ui {

/// Imports the file, and asks for what it leaves open. Empty when the user gives up; throws as `importFile`
/// does.
std::optional<Imported> importAsking(const QString& path, QWidget* window);

} // namespace lrlab::ui
