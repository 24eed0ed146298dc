#pragma once

#include "core/tuning/tune_report.h"
#include "ui/plotting/spaced_axis.h"

namespace lrlab::ui {

/// A shape keeps its colour as the ranking changes.
QColor tuneColor(const TuneDesign& design, const Strings& rivals);

/// Each shape's final loss against its peak. A wide valley is a forgiving shape.
class PeakPlot : public Plot {
public:
    explicit PeakPlot(QWidget* parent = nullptr);

    void setWhoseRate(const QString& whose);
    /// The candidate `stressedOne` stands out. `hint` is shown while there is nothing to draw.
    void setReport(const TuneReport& report, const Strings& rivals, std::optional<std::size_t> stressedOne,
                   const QString& hint);

private:
    void redraw();
    QColor colorOf(std::size_t candidate) const;
    void paintResults(QPainter& painter) const;

    QCPAxisRect* lane_;
    SpacedAxis axis_;
    GraphPool graphs_;
    std::vector<TuneCandidate> candidates_;
    Strings rivals_;
    std::optional<std::size_t> stressed_;
    QString hint_;
};

} // namespace lrlab::ui
