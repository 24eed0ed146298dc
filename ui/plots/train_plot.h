#pragma once

#include "ui/plots/result_lanes.h"
#include "ui/plots/schedule_lane.h"

namespace lrlab::ui {

/// The schedule above the results, on one step axis.
class TrainPlot : public Plot {
public:
    struct View {
        bool logRate = false;
        bool logLoss = true;
        double smoothing = 0.5;
        /// What the lane under the rate shows.
        Channel second = Channel::Momentum;
    };

    TrainPlot(Document& document, const Lab& lab, QWidget* parent = nullptr);

    void setView(const View& view);
    const ScheduleLane& scheduleLane(Channel channel) const {
        return channel == Channel::Lr ? *rate_ : *second_;
    }
    const ResultLanes& results() const { return *results_; }

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void refreshSchedule();
    void refreshResults();
    Step stepsInView() const;
    void paintCursors(QPainter& painter) const;

    const Document& document_;
    const Lab& lab_;
    View view_;
    std::unique_ptr<ScheduleLane> rate_;
    std::unique_ptr<ScheduleLane> second_;
    std::unique_ptr<ResultLanes> results_;
    std::optional<QPoint> pointer_;
};

} // namespace lrlab::ui
