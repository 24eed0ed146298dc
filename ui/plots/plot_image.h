#pragma once

#include "ui/plots/plot_parts.h"

// A plot as a picture, without its handles, cursors and hints.
namespace lrlab::ui {

void copyImage(Plot& plot);

/// As PNG, SVG or PDF, by the path's ending. Throws on failure, and an old file then stays whole.
void saveImage(Plot& plot, const QString& path);

/// Asks where, saves, and reports through the plot.
void chooseAndSaveImage(Plot& plot);

} // namespace lrlab::ui
