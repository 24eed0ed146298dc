#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QWidget>

class QListView;

namespace lrlab::ui {

/// The right-hand column: a card for each run.
class RunPanel : public QWidget {
    Q_OBJECT
public:
    RunPanel(Document& document, Lab& lab, QWidget* parent = nullptr);

signals:
    void problem(const QString& message);
    void notice(const QString& message);
    void runPicked(int number);

private:
    void addRunAction(const char* name, const QString& text, const QKeySequence& shortcut,
                      const std::function<void(std::size_t)>& act);

    QListView* list_;
};

} // namespace lrlab::ui
