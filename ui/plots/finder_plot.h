#pragma once

#include "core/analysis/suggestion.h"
#include "ui/plots/plot_parts.h"

namespace lrlab::ui {

/// Loss against rate, with the suggestion and the design's peak marked. A click picks a rate.
class FinderPlot : public Plot {
public:
    struct Content {
        Sweep sweep;
        std::optional<Suggestion> suggestion;
        double lowestRate = 1e-7;
        double highestRate = 1;
        double designPeak = 0;
        /// Shown while there is no curve.
        QString hint;
    };

    explicit FinderPlot(std::function<void(double rate)> pick, QWidget* parent = nullptr);

    void setContent(Content content);
    const Content& content() const { return content_; }
    QPointF positionOf(double rate) const;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    /// The rate that a click there would pick.
    std::optional<double> rateAt(QPoint position) const;
    void paintBand(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;

    std::function<void(double)> pick_;
    QCPAxisRect* lane_;
    GraphPool graphs_;
    Content content_;
    Numbers trend_;
    QPoint pointer_{-1, -1};
};

} // namespace lrlab::ui
