#pragma once

#include "ui/lab/probe_runner.h"
#include "ui/lab/replay.h"
#include "ui/landscape/race_view.h"
#include "ui/pages/page.h"

class QCheckBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace lrlab::ui {

class LossPlot;
class NetworkPlot;
class RacePanel;
class SurfaceBar;
class SurfacePlot;
class TrainPlot;

/// A race over a surface, or a network's boundary and path, above the schedule and the loss. It does no work
/// while it is hidden.
class LandscapePage : public Page {
    Q_OBJECT
public:
    explicit LandscapePage(const PageContext& context);

    /// The surface's plot, or the network's.
    Plot& plot() const override;
    QWidget* sidePanel() const override;
    bool plays() const override { return true; }
    bool showsNewRun() const override;
    /// Shows a run of a network in the design's place, until the next edit.
    void showRun(int number) override;
    /// Shows the whole of the surface again, and plays a race from its start.
    void startOver() override;

    const RaceView& race() const { return race_; }
    Playhead& playhead() { return playhead_; }
    TrainPlot& schedule() const { return *schedule_; }
    void saveAnimation();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QWidget* makePlots();
    void followDocument();
    void followRace();
    void followProbes();
    void followPlayhead();

    Document& document_;
    Lab& lab_;
    Playhead playhead_;
    RaceView race_;
    ProbeRunner boundary_;
    ProbeRunner slice_;
    /// That of a run that was picked; null for the design.
    PlanPtr picked_;
    int pickedNumber_ = 0;
    bool filming_ = false;
    QLabel* caption_;
    QCheckBox* arrows_;
    QPushButton* measure_;
    QPushButton* animate_;
    SurfaceBar* bar_;
    SurfacePlot* surface_;
    NetworkPlot* network_;
    QStackedWidget* pictures_;
    TrainPlot* schedule_;
    LossPlot* losses_;
    RacePanel* racers_;
};

} // namespace lrlab::ui
