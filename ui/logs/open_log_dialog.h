#pragma once

#include "core/logs/log_news.h"

#include <QString>

#include <optional>

class QWidget;

namespace lrlab::ui {

/// Asks for a file or a folder, on this computer or an SSH engine's. Empty when the user cancels.
std::optional<LogAddress> askForLog(QWidget* window, const QString& startingFolder);

/// Returns the names of those that the user chose.
Strings askWhichRuns(QWidget* window, const LogAddress& address, const std::vector<ListedRun>& runs);

} // namespace lrlab::ui
