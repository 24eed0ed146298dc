#pragma once

#include "ui/schedule/train_plot.h"

namespace lrlab::ui {

/// Where the plot was clicked.
struct MenuSpot {
    TimeScale scale;
    double place = 0;
    /// How much of the axis a pixel covers.
    double pixel = 0;
    /// The height, as a loss. The run that passes nearest comes first.
    double loss = 0;
    /// On the results, where the first run's entries need no submenu.
    bool onResults = false;
};

/// Adds what can be started from that step of each visible run, and the saving of their curves.
void addRunMenu(QMenu& menu, TrainPlot& plot, Lab& lab, const PlanPtr& design, const MenuSpot& spot);

/// Asks where, and writes the visible runs with their repeats.
void saveCurves(Plot& plot, const Lab& lab);

} // namespace lrlab::ui
