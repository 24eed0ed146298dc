#include "ui/widgets/commands.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QPointer>

namespace lrlab::ui {
namespace {

bool hasShortcut(const QWidget& menu, const QKeySequence& keys) {
    return std::ranges::any_of(menu.actions(), [&](const QAction* action) {
        return action->shortcuts().contains(keys) || (action->menu() && hasShortcut(*action->menu(), keys));
    });
}

class ShortcutGuard : public QObject {
public:
    explicit ShortcutGuard(QMenuBar* menus) : QObject(menus), menus_(*menus) {}

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const auto* field =
            event->type() == QEvent::ShortcutOverride ? qobject_cast<QLineEdit*>(watched) : nullptr;
        if (!field || field->window() != menus_.window()) {
            return false;
        }
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool undoesTyping =
            field->isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
        return !undoesTyping && hasShortcut(menus_, key->keyCombination());
    }

private:
    const QMenuBar& menus_;
};

} // namespace

void keepShortcutsFromFields(QMenuBar* menus) { qApp->installEventFilter(new ShortcutGuard(menus)); }

void commitTyping() {
    if (const QPointer field = qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        field->clearFocus();
        // A table's editor has closed by now.
        if (field && field->isVisible() && !QApplication::focusWidget()) {
            field->setFocus();
        }
    }
}

QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& act) {
    QAction* action = menu->addAction(text, shortcut);
    QObject::connect(action, &QAction::triggered, action, [act] {
        commitTyping();
        act();
    });
    action->setObjectName(name);
    return action;
}

QAction* addSwitch(QMenu* menu, const QString& name, const QString& text, const QKeySequence& shortcut) {
    QAction* action = addCommand(menu, name, text, shortcut, [] {});
    action->setCheckable(true);
    return action;
}

} // namespace lrlab::ui
