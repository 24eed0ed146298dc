#pragma once

#include "ui/schedule/plot_cursors.h"
#include "ui/schedule/result_lanes.h"
#include "ui/schedule/schedule_lane.h"

#include <set>

namespace lrlab::ui {

class CeilingSwitch;

/// Whether the design's rates are best seen on a logarithmic axis.
bool rateSpansDecades(const Document& document);

/// The schedule above the results, on one step axis.
class TrainPlot : public Plot {
    Q_OBJECT
public:
    struct View {
        bool logRate = false;
        ResultLanes::Look results;
        /// What the lane under the rate shows.
        Channel second = Channel::Momentum;
        bool snapping = true;
    };

    TrainPlot(Document& document, Lab& lab, const Replay& replay, QWidget* parent = nullptr);

    void setView(const View& view);
    /// Without the results, the schedule has the whole plot.
    void showResults(bool results);
    /// Whether the forecast's law is drawn over the runs that it was fitted to.
    void showFit(bool shown);
    /// While it sleeps it spends nothing on what changes.
    void setAwake(bool awake);
    /// They take the place of the lab's runs.
    void setRivals(const std::vector<Rival>& rivals);
    void setNearest(std::optional<Approximation> nearest);
    void followCeiling(const CeilingSwitch& ceiling);
    /// A step of the design to point out, as a replay does its own.
    void setMark(std::optional<Step> step);
    /// It then has a legend.
    void setFigure(bool figure) override;
    LaneStack& lanes() { return lanes_; }
    StepView& steps() { return steps_; }
    const StepView& steps() const { return steps_; }
    bool zoomed() const { return steps_.zoomed() || rate_->scale().zoomed() || second_->scale().zoomed(); }
    void resetZoom();

    const ScheduleLane& scheduleLane(Channel channel) const {
        return channel == Channel::Lr ? *rate_ : *second_;
    }
    const ScheduleLane& secondLane() const { return *second_; }
    const ResultLanes& results() const { return *results_; }
    /// Of any lane that is open, since they all share it.
    const QCPAxis* sharedAxis() const { return stepAxis(axisRect(0)); }
    /// Null over the results.
    ScheduleLane* scheduleLaneAt(QPointF position) const;
    /// That of the lane at the position.
    TimeScale scaleAt(QPointF position) const;
    Step stepsInView() const;
    /// Whether the pointer or the keys have a handle.
    bool isHandled() const {
        return keys_.leading() || rate_->editor().engaged() || second_->editor().engaged();
    }

signals:
    void zoomChanged();
    void rangeTestWanted(const lrlab::PlanPtr& plan, lrlab::Step from);

protected:
    void fillMenu(QMenu& menu, QPoint& position, bool byKey) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void refreshSchedule();
    void refreshResults();
    /// Before the next paint, and once however often it is asked.
    void redraw(std::initializer_list<const char*> layers);
    void listLanes();
    void fitSteps();
    double secondsInView() const;

    const Document& document_;
    Lab& lab_;
    View view_;
    StepView steps_;
    /// Before the handles, which then get the mouse first.
    LaneStack lanes_;
    HandleKeys keys_;
    PlotCursors cursors_;
    std::unique_ptr<ScheduleLane> rate_;
    std::unique_ptr<ScheduleLane> second_;
    std::unique_ptr<ResultLanes> results_;
    std::set<QString> stale_;
    /// Of the runs when the schedule was drawn, whose lines end where those that are done did.
    std::ptrdiff_t unfinished_ = 0;
    bool awake_ = true;
    bool withResults_ = true;
    /// Where a drag that pans has got to, and the schedule's lane that it began on, if any.
    std::optional<std::pair<QPointF, ScheduleLane*>> pan_;
};

} // namespace lrlab::ui
