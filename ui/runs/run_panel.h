#pragma once

#include "ui/document/document.h"
#include "ui/lab/run_store.h"

#include <QWidget>

namespace lrlab::ui {

class RunCommands;

/// The right-hand column: a card for each run.
class RunPanel : public QWidget {
    Q_OBJECT
public:
    /// `commands` get a button each.
    RunPanel(Document& document, Lab& lab, const RunStore& store, const QList<QAction*>& commands,
             QWidget* parent = nullptr);

    const RunCommands& commands() const { return *commands_; }

signals:
    void runPicked(int number);

private:
    RunCommands* commands_ = nullptr;
};

} // namespace lrlab::ui
