#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/lab/replay.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace lrlab::ui {

class FinderPanel;
class LandscapePage;
class LayerPlot;
class MapPanel;
class Plot;
class TrainPlot;

/// The middle of the window: a page for each way of looking at the design and its runs.
class PlotTabs : public QWidget {
    Q_OBJECT
public:
    enum Page : std::uint8_t { Design, Train, Finder, Layers, Map, Compare, Landscape };

    PlotTabs(Document& document, Lab& lab, Replay& replay, QWidget* parent = nullptr);

    Page page() const;
    void showPage(Page page);
    void focusPage();
    /// That of the page that is shown, or for one with none the runs'.
    Plot& plot() const;
    LayerPlot& layers() const { return *layers_; }
    TrainPlot& schedule() const { return *schedule_; }
    FinderPanel& finder() const { return *finder_; }
    MapPanel& map() const { return *map_; }
    LandscapePage& landscape() const { return *landscape_; }
    /// Sends `roomWanted`.
    void askForRoom();
    /// Hides the controls that an audience need not see.
    void setPresenting(bool presenting);

signals:
    void pageChanged();
    /// True while the page needs the room of the table of groups, and has little use for it.
    void roomWanted(bool wanted);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QTabBar* tabs_;
    TrainPlot* schedule_;
    FinderPanel* finder_;
    LayerPlot* layers_;
    MapPanel* map_;
    LandscapePage* landscape_;
    QWidget* controls_ = nullptr;
    QStackedWidget* pages_;
};

} // namespace lrlab::ui
