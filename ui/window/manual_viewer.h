#pragma once

#include <QString>

class QWidget;

namespace lrlab::ui {

/// Opens the manual's pages, which lie in `folder`, in a window that belongs to `parent`.
void showManual(const QString& folder, QWidget* parent);

} // namespace lrlab::ui
