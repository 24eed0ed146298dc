#include "ui/widgets/commands.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenu>

namespace lrlab::ui {

void commitTyping() {
    if (qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        QApplication::focusWidget()->clearFocus();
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
