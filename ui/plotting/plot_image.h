#pragma once

#include "ui/plotting/plot_parts.h"

// A plot as a picture, without its handles, cursors and hints.
namespace lrlab::ui {

/// Hides those while it lives.
class WithoutOverlay {
public:
    explicit WithoutOverlay(Plot& plot) : plot_(plot) { plot_.layer("overlay")->setVisible(false); }
    ~WithoutOverlay() {
        plot_.layer("overlay")->setVisible(true);
        plot_.replot();
    }
    WithoutOverlay(const WithoutOverlay&) = delete;
    WithoutOverlay& operator=(const WithoutOverlay&) = delete;

private:
    Plot& plot_;
};

void copyImage(Plot& plot);

/// As PNG, SVG or PDF, by the path's ending. Throws on failure, and an old file then stays whole.
void saveImage(Plot& plot, const QString& path);

/// Asks where, saves, and reports through the plot.
void chooseAndSaveImage(Plot& plot);

} // namespace lrlab::ui
