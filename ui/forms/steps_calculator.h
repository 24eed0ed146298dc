#pragma once

#include "core/project/plan.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace lrlab::ui {

class Form;

/// Turns rows, batch size, accumulation and devices into steps.
class StepsCalculator : public QDialog {
public:
    /// Takes the result, and may refuse it with an InputError.
    using Use = std::function<void(const Timeline&, Step accumulate)>;

    /// It starts from the numbers that were last used, or else from the plan's task.
    static void open(const Plan& plan, Use use, QWidget* parent);

private:
    StepsCalculator(const Plan& plan, Use use, QWidget* parent);
    void refresh();
    void report(const char* role, const QString& text);

    Spec size_;
    Form* form_;
    QLabel* result_;
};

} // namespace lrlab::ui
