#pragma once

#include "ui/plotting/plot_parts.h"
#include "ui/schedule/time_scale.h"

namespace lrlab::ui {

/// Which steps a plot's lanes show, and in what unit.
class StepView : public QObject {
    Q_OBJECT
public:
    /// `steps` covers the design and the runs. A design of another length ends the zoom.
    void setExtent(Step steps, const Timeline& design);
    void setUnit(Duration::Unit unit);
    /// Steps in place of epochs, for a design that has none.
    Duration::Unit unit() const;
    double stepsInUnit() const;

    /// The results are then drawn against the runs' clocks, while the schedule stays in steps.
    void setTimed(bool timed);
    bool timed() const { return timed_; }
    /// How many seconds the results' axis has to cover. It holds still while the view is zoomed.
    void setSeconds(double seconds);
    /// For the schedule's lanes, and for the results'.
    TimeScale scale() const;
    TimeScale resultScale() const;

    QCPRange range() const;
    /// With a step more at each side, so that lines run off the edges.
    StepRange visibleSteps() const;
    void apply(QCPAxis* axis) const;
    void applyToResults(QCPAxis* axis) const;
    QString axisTitle() const;
    /// Such as `step 1,200 (12 %)`; `lead` is as a handle's.
    QString placeText(Step step, Step lead = 0) const;

    bool zoomed() const { return zoom_.has_value(); }
    /// A `factor` under 1 shows less. The step `about` stays where it is.
    void zoom(double factor, double about);
    void pan(double steps);
    /// Pans as little as shows the step.
    void reveal(Step step);
    void reset();

signals:
    /// Not sent by `setExtent`.
    void changed();

private:
    QCPRange whole() const;
    void show(QCPRange range);

    Step steps_ = 1;
    Timeline design_{1, {}};
    Duration::Unit unit_ = Duration::Unit::Steps;
    bool timed_ = false;
    double seconds_ = 1;
    std::optional<QCPRange> zoom_;
};

} // namespace lrlab::ui
