#pragma once

#include "ui/lab/replay.h"
#include "ui/lab/surveyor.h"
#include "ui/landscape/race_view.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace lrlab::ui {

class LossPlot;
class NetworkPlot;
class Plot;
class SurfaceBar;
class SurfacePlot;
class TrainPlot;

/// A race over a surface, or a network's boundary and path, above the schedule and the loss. It does no work
/// while it is hidden.
class LandscapePage : public QWidget {
    Q_OBJECT
public:
    LandscapePage(Document& document, Lab& lab, const Replay& replay);

    const RaceView& race() const { return race_; }
    Playhead& playhead() { return playhead_; }
    /// The surface's plot, or the network's.
    Plot& picture() const;
    TrainPlot& schedule() const { return *schedule_; }

    /// Shows a run of a network in the design's place, until the next edit.
    void showRun(int number);
    /// Shows the whole of the surface again, and plays a race from its start.
    void startOver();
    void saveAnimation();

signals:
    /// A race has taken the place of the project's model.
    void modelReplaced();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QWidget* makePlots();
    void followDocument();
    void followRace();
    void followSurveys();
    void followPlayhead();

    Document& document_;
    Lab& lab_;
    Playhead playhead_;
    RaceView race_;
    Surveyor boundary_;
    Surveyor slice_;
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
};

} // namespace lrlab::ui
