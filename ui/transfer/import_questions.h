#pragma once

#include "core/import/import.h"

#include <QString>

class QWidget;

namespace lrlab::ui {

/// Imports what goes by `name`, and asks for what it leaves open. Empty when the user gives up; throws as
/// `import` does.
std::optional<Imported> importAsking(const std::function<Imported(const ImportOptions&)>& import,
                                     const QString& name, QWidget* window);

} // namespace lrlab::ui
