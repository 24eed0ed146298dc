#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QMenu;
class QMenuBar;

namespace lrlab::ui {

/// A field commits when it loses the focus, and neither a shortcut nor a toolbar button takes it.
void commitTyping();

/// Keeps the window's text fields from taking its menus' shortcuts, as they would Ctrl+E and Ctrl+K. Undo and
/// Redo are a field's while something is typed in it.
void keepShortcutsFromFields(QMenuBar* menus);

/// An entry that commits typing before it acts. `name` is its object name.
QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& act);
QAction* addSwitch(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut);

} // namespace lrlab::ui
