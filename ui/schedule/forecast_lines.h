#pragma once

#include "ui/lab/lab.h"
#include "ui/schedule/result_scale.h"

namespace lrlab::ui {

/// The forecasts in the loss lane: the design's and those that are pinned, each dashed and in a band. They
/// are painted by hand, so that a drag redraws no run.
class ForecastLines {
public:
    ForecastLines(const Lab& lab, const QCPAxisRect* lane) : lab_(lab), lane_(lane) {}

    /// Whether the law is drawn over the runs that it was fitted to.
    void showFit(bool shown) { showsFit_ = shown; }
    bool showsFit() const { return showsFit_; }
    /// With `whole`, the first plunge too.
    void makeRoom(ResultScale& room, const RunLines::View& view, bool whole) const;
    /// The design's has left the lane.
    bool needsRoom() const;
    void paint(QPainter& painter, const TimeScale& scale) const;
    /// For the cursor at that place along the axis.
    QStringList readoutAt(double place, const TimeScale& scale) const;

private:
    struct Shown {
        ShownRun run;
        QColor color;
        QString name;
    };

    /// The design's comes last.
    std::vector<Shown> shownOn(const TimeScale& scale) const;
    QPointF pointAt(double place, double loss) const;
    void paintCurve(QPainter& painter, const Shown& shown, const TimeScale& scale) const;
    void paintFit(QPainter& painter, const TimeScale& scale) const;
    void paintTags(QPainter& painter, const RunResult& forecast) const;

    const Lab& lab_;
    const QCPAxisRect* lane_;
    bool showsFit_ = false;
};

} // namespace lrlab::ui
