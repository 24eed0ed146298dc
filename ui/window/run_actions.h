#pragma once

#include "ui/window/window_parts.h"

class QBoxLayout;

namespace lrlab::ui {

/// The Run menu, whose commands the toolbar and the column of runs show too.
class RunActions : public QObject {
    Q_OBJECT
public:
    explicit RunActions(WindowParts& parts);

    /// Adds the buttons that train and stop, and the switches.
    void fillToolbar(QBoxLayout* row);
    /// Those for the column of runs.
    QList<QAction*> cardActions() const { return {pin_, replayNewest_}; }
    void replay(const RunEntry& entry);

private:
    void addMenu();
    void train();
    void tryOut();
    void announceRun();
    void findRate();
    void refresh();

    WindowParts& parts_;
    QAction* train_ = nullptr;
    QAction* try_ = nullptr;
    QAction* pause_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* pin_ = nullptr;
    QAction* replayNewest_ = nullptr;
    QAction* find_ = nullptr;
};

} // namespace lrlab::ui
