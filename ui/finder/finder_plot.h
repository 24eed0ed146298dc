#pragma once

#include "core/analysis/fastai_rules.h"
#include "ui/finder/trial_lanes.h"

namespace lrlab::ui {

/// Loss against the swept value, with the suggestion and the design's value marked, above the trials. A click
/// picks a value, and the ends of the next sweep can be dragged.
class FinderPlot : public Plot {
    Q_OBJECT
public:
    struct Content {
        /// One for each seed.
        std::vector<Sweep> sweeps;
        std::vector<std::pair<QString, Sweep>> overlays;
        Suggestion suggestion;
        FastaiRules rules;
        Spacing spacing = Spacing::Log;
        bool ofRate = true;
        QString valueLabel;
        QString lossLabel;
        /// Of the next sweep; empty when they cannot be dragged.
        std::optional<std::pair<double, double>> ends;
        std::optional<double> designValue;
        /// As `sweepTrend` takes it.
        double smoothing = 0;
        /// Shown while there is no curve.
        QString hint;
        /// Follows the suggestion, as in ` for head`.
        QString whoseRate;
    };

    explicit FinderPlot(QWidget* parent = nullptr);

    /// The test is read at once, and may be null.
    void setContent(Content content, const RangeTest* test);
    const Content& content() const { return content_; }
    /// On the smoothed curve.
    QPointF positionOf(double value) const;
    QPointF endHandle(bool upper) const;

signals:
    void picked(double value);
    void endsDragged(double start, double end);
    /// It has to be given its content again.
    void outdated();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitAxes(const std::vector<Sweep>& trends);
    void drawSweeps();
    /// The value that a click there would pick.
    std::optional<double> valueAt(QPoint position) const;
    /// True for the upper end.
    std::optional<bool> endAt(QPoint position) const;
    QString valueText(double value) const;
    /// A line on each of fastai's rules whose ring is there.
    QString ruleText(QPoint position) const;
    void paintBand(QPainter& painter) const;
    void paintRules(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;
    void paintEnds(QPainter& painter) const;
    void paintPointer(QPainter& painter) const;

    QCPAxisRect* lane_;
    SpacedAxis axis_;
    GraphPool graphs_;
    TrialLanes trials_;
    Content content_;
    Sweep trend_;
    QStringList overlayLows_;
    bool picking_ = false;
    QPoint pointer_{-1, -1};
    /// The end that is being dragged, and the value that it has got to.
    std::optional<std::pair<bool, double>> dragged_;
};

} // namespace lrlab::ui
