#pragma once

#include "core/analysis/deviation.h"
#include "ui/pages/page.h"

namespace lrlab::ui {

class ForecastPanel;
class LaneStack;
class TrainPlot;
class ViewControls;

/// The tabs Design, Train and Forecast, which are one plot: without the results, with them, and with their
/// fit.
class TrainPage : public Page {
    Q_OBJECT
public:
    explicit TrainPage(const PageContext& context);

    Plot& plot() const override;
    QWidget* sidePanel() const override;
    bool showsNewRun() const override { return sidePanel() != nullptr; }
    bool usesGroups() const override { return true; }
    void followTab(const QString& id) override;
    void setPresenting(bool presenting) override;
    LaneStack& lanes() const;
    /// Puts it under the plot.
    void addBar(QWidget* bar);
    /// What the trainer that the design is tied to would make of it, where that differs.
    void showNearest(std::optional<Approximation> nearest);

signals:
    void rangeTestWanted(const lrlab::PlanPtr& plan, lrlab::Step from);

private:
    const PageTabs& tabs_;
    TrainPlot* plot_;
    ViewControls* controls_;
    ForecastPanel* forecast_;
};

} // namespace lrlab::ui
