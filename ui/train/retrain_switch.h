#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QAction>

namespace lrlab::ui {

/// "Retrain as I edit": while it is checked, the lab follows the document. It is checked for quick tasks,
/// until the user chooses for the project.
class RetrainSwitch : public QAction {
    Q_OBJECT
public:
    /// `trainable` gives the plan to train for a design, and may throw an InputError.
    RetrainSwitch(const Document& document, Lab& lab, std::function<PlanPtr(const PlanPtr&)> trainable);

    /// For a project that was just opened: forgets the user's choice, and trains it if it is quick.
    void startOver();

signals:
    void problem(const QString& message);

private:
    void followDocument();
    void retrain();

    const Document& document_;
    Lab& lab_;
    std::function<PlanPtr(const PlanPtr&)> trainable_;
    bool chosen_ = false;
    /// The design that the lab was last given, and whether that was in a drag.
    std::pair<PlanPtr, bool> followed_;
};

} // namespace lrlab::ui
