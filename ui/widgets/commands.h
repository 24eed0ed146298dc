#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QMenu;

namespace lrlab::ui {

/// A field commits when it loses the focus, and neither a shortcut nor a toolbar button takes it.
void commitTyping();

/// An entry that commits typing before it acts. `name` is its object name.
QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& act);
QAction* addSwitch(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut);

} // namespace lrlab::ui
