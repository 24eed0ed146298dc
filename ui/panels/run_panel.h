#pragma once

#include "ui/document/document.h"
#include "ui/lab/run_shelf.h"

#include <QWidget>

namespace lrlab::ui {

/// The right-hand column: a card for each run.
class RunPanel : public QWidget {
    Q_OBJECT
public:
    /// `commands` get a button each.
    RunPanel(Document& document, Lab& lab, const RunShelf& shelf, const QList<QAction*>& commands,
             QWidget* parent = nullptr);

signals:
    void runPicked(int number);
};

} // namespace lrlab::ui
