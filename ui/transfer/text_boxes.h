#pragma once

#include "core/base/text.h"

#include <QPlainTextEdit>

namespace lrlab::ui {

/// For code, which can be read and not changed.
QPlainTextEdit* makeTextBox(const char* name, const QString& title);

QPlainTextEdit* makeNoticeBox(const char* name);
/// The box is as high as they need, up to a few lines, and hidden when there are none.
void showNotices(QPlainTextEdit& box, const Strings& notices);

} // namespace lrlab::ui
