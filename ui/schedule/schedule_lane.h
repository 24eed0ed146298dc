#pragma once

#include "ui/lab/lab.h"
#include "ui/schedule/ceiling_line.h"
#include "ui/schedule/curve_editor.h"
#include "ui/schedule/logged_rate_lines.h"
#include "ui/schedule/nearest_rate.h"
#include "ui/schedule/schedule_scale.h"

namespace lrlab::ui {

/// A design that is drawn beside the one on screen, or that one itself, in its own colour.
struct Rival {
    PlanPtr plan;
    QColor color;
    bool leads = false;
};

/// One channel of the design: every group's curve, the selected one under handles, over those of the runs.
class ScheduleLane {
public:
    ScheduleLane(Document& document, const Lab& lab, Plot& plot, StepView& steps, HandleKeys& keys,
                 Channel channel);

    Channel channel() const { return channel_; }
    void setChannel(Channel channel);
    /// They take the place of the lab's runs.
    void setRivals(std::vector<Rival> rivals);
    bool hasRivals() const { return !rivals_.empty(); }
    void setCeiling(Ceiling ceiling) { ceiling_ = std::move(ceiling); }
    /// What a trainer would make of the design; empty for just that.
    void setNearest(std::optional<Approximation> nearest) { nearest_ = std::move(nearest); }
    bool hasNearest() const { return nearest_.has_value(); }
    void refresh(bool logarithmic);
    QCPAxisRect* lane() const { return lane_; }
    CurveEditor& editor() { return editor_; }
    LaneHandles& handles() { return handles_; }
    const LaneHandles& handles() const { return handles_; }
    ScheduleScale& scale() { return scale_; }
    const ScheduleScale& scale() const { return scale_; }

    /// The selected group's value, for the cursor.
    QString readout(Step step) const;
    /// The value that the run applied at one of its steps.
    QString readout(const RunEntry& entry, Step step) const;

private:
    /// The curve of one or more groups that have the same values.
    struct Line {
        Polyline points;
        QStringList names;
        bool selected = false;
    };

    struct RunLine {
        Polyline points;
        /// The group, the steps and the stretch that it was made for.
        std::tuple<std::size_t, StepRange, double> source;
    };

    /// The curve of a run or a rival.
    struct OtherLine {
        Polyline points;
        QColor color;
        /// As in `ScheduleScale::Other`.
        double reach = 0;
        /// It is drawn over the design, which would hide it where they agree.
        bool isLogged = false;
    };

    /// A figure shows what its runs applied, and the design only where that has more to say.
    bool showsDesign() const;
    std::vector<OtherLine> otherLines();
    const Polyline& lineOf(const RunEntry& entry);
    /// Its group with the selected group's name, or else the one with the highest rate.
    std::size_t counterpartIn(const Plan& design) const;
    std::vector<Line> linesOf(const Plan& plan, const GroupIndices& selected, StepRange range = {}) const;
    void fitAxis(bool logarithmic, const std::vector<OtherLine>& others);
    void paintHint(QPainter& painter) const;
    void paintStages(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;

    const Document& document_;
    const Lab& lab_;
    const Plot& plot_;
    Channel channel_;
    QCPAxisRect* lane_;
    GraphPool graphs_;
    const HandleKeys& keys_;
    LaneHandles handles_;
    CurveEditor editor_;
    ScheduleScale scale_;
    std::vector<Line> lines_;
    std::map<RunId, RunLine> runLines_;
    LoggedRateLines logLines_;
    std::vector<Rival> rivals_;
    Ceiling ceiling_;
    std::optional<Approximation> nearest_;
};

} // namespace lrlab::ui
