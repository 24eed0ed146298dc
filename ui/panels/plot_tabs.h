#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QWidget>

class QTabBar;

namespace lrlab::ui {

class FinderPanel;
class LayerPlot;

/// The middle of the window: the Train, Range finder and Layers pages, and the controls of the plot's view.
class PlotTabs : public QWidget {
public:
    enum Page : std::uint8_t { Train, Finder, Layers };

    PlotTabs(Document& document, const Lab& lab, QWidget* parent = nullptr);

    Page page() const;
    void showPage(Page page);
    LayerPlot& layers() const { return *layers_; }
    const SweepOptions& sweepOptions() const;

private:
    QTabBar* tabs_;
    FinderPanel* finder_;
    LayerPlot* layers_;
};

} // namespace lrlab::ui
