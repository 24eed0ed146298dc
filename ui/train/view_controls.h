#pragma once

#include "ui/schedule/train_plot.h"

namespace lrlab::ui {

/// The row above the schedule's plot that says how it is drawn and dragged.
class ViewControls : public QWidget {
public:
    ViewControls(Document& document, Lab& lab, TrainPlot& plot);

    /// Without them, the controls of the loss give way to a line of help.
    void showResults(bool shown);

private:
    QWidget* results_;
    QLabel* help_;
};

} // namespace lrlab::ui
