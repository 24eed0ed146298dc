#pragma once

#include "ui/plotting/plot_parts.h"

// A plot as a picture, without its handles, cursors and hints.
namespace lrlab::ui {

/// Makes it a figure while it lives.
class AsFigure {
public:
    explicit AsFigure(Plot& plot) : plot_(plot) { plot_.setFigure(true); }
    ~AsFigure() {
        plot_.setFigure(false);
        plot_.replot();
    }
    AsFigure(const AsFigure&) = delete;
    AsFigure& operator=(const AsFigure&) = delete;

private:
    Plot& plot_;
};

void copyImage(Plot& plot);

/// Throws an InputError unless `saveImage` knows the path's ending.
void requireImageName(const QString& path);
/// As PNG, SVG or PDF, by the path's ending. Throws on failure, and an old file then stays whole.
void saveImage(Plot& plot, const QString& path);

/// Asks where, saves, and reports through the plot.
void chooseAndSaveImage(Plot& plot);

} // namespace lrlab::ui
