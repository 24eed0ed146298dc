#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QAction>

class QMenu;

namespace lrlab::ui {

/// What can be done to the runs that are selected in a view. The commands go by the runs' numbers, since runs
/// come and go while a menu or a dialog is open.
class RunCommands : public QObject {
    Q_OBJECT
public:
    using Selection = std::function<std::vector<int>()>;

    /// Gives the view its context menu and keys. `rename` lets the user type in it.
    RunCommands(Document& document, Lab& lab, QWidget* view, Selection selection,
                const std::function<void()>& rename);

signals:
    void problem(const QString& message);
    void notice(const QString& message);
    /// After runs were taken out of the list, which the next undo takes back.
    void removed(const QString& message);
    void replayWanted(const lrlab::RunEntry& entry);

private:
    /// `act` is called with the runs that are selected, if any are.
    QAction* add(QMenu& menu, const QString& name, const QString& text,
                 const std::function<void(const std::vector<int>&)>& act);
    void editCards(const std::vector<int>& numbers, const std::function<void(RunCard&)>& edit);
    void addCardCommands(const std::function<void()>& rename);
    void addDesignCommands();
    void addRemovals();
    void remove(const std::vector<int>& numbers);
    void refresh();

    Document& document_;
    Lab& lab_;
    QWidget* view_;
    Selection selection_;
    QMenu* menu_;
};

} // namespace lrlab::ui
