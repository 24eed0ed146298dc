#pragma once

#include "ui/pages/page.h"

namespace lrlab::ui {

class LaneStack;
class TrainPlot;
class ViewControls;

/// The tabs Design and Train, which are one plot without and with the results.
class TrainPage : public Page {
    Q_OBJECT
public:
    explicit TrainPage(const PageContext& context);

    Plot& plot() const override;
    bool usesGroups() const override { return true; }
    void followTab(const QString& id) override;
    void setPresenting(bool presenting) override;
    LaneStack& lanes() const;
    /// Puts it under the plot.
    void addBar(QWidget* bar);

signals:
    void rangeTestWanted(const lrlab::PlanPtr& plan, lrlab::Step from);

private:
    const PageTabs& tabs_;
    TrainPlot* plot_;
    ViewControls* controls_;
};

} // namespace lrlab::ui
