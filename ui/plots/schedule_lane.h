#pragma once

#include "ui/lab/lab.h"
#include "ui/plots/curve_editor.h"

namespace lrlab::ui {

/// One channel of the design: every group's curve, the selected one under handles, over those of the runs.
class ScheduleLane {
public:
    ScheduleLane(Document& document, const Lab& lab, Plot& plot, Channel channel);

    Channel channel() const { return channel_; }
    void setChannel(Channel channel);
    void refresh(bool logarithmic);
    QCPAxisRect* lane() const { return lane_; }
    const CurveEditor& editor() const { return editor_; }
    /// The selected group's value, for the cursor.
    QString readout(Step step) const;

private:
    /// The curve of one or more groups that have the same values.
    struct Line {
        Polyline points;
        QStringList names;
        bool selected = false;
    };

    std::vector<Line> linesOf(const Plan& plan, const GroupIndices& selected) const;
    void fitAxis(bool logarithmic);
    void paintStages(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;

    const Document& document_;
    const Lab& lab_;
    Channel channel_;
    QCPAxisRect* lane_;
    GraphPool graphs_;
    CurveEditor editor_;
    std::vector<Line> lines_;
    /// The last design that a drag on this lane made.
    PlanPtr dragged_;
    /// Each run's highest curve, by its number. A run's plan never changes, so this is made once.
    std::map<int, Polyline> runLines_;
};

} // namespace lrlab::ui
