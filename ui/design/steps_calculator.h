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
    /// It starts from the plan's task. `use` takes the result, and may refuse it with an InputError.
    static void open(const Plan& plan, std::function<void(const Timeline&)> use, QWidget* parent);

private:
    StepsCalculator(const Plan& plan, std::function<void(const Timeline&)> use, QWidget* parent);
    void refresh();
    void report(const char* role, const QString& text);

    Spec size_;
    Form* form_;
    QLabel* result_;
};

} // namespace lrlab::ui
