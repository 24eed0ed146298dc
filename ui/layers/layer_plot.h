#pragma once

#include "core/analysis/group_health.h"
#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// One run's update-to-weight ratio and gradient norm, a line a group. A click on a line selects its group.
class LayerPlot : public Plot {
public:
    LayerPlot(Document& document, const Lab& lab, QWidget* parent = nullptr);

    /// Until the next run starts. Otherwise it shows the design's run, or else the newest.
    void showRun(int number);
    /// What it says of the run, above the lanes.
    const QString& summary() const { return summary_; }

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    enum Lane : std::uint8_t { Ratio, Gradient };

    struct Line {
        std::string name;
        QColor color;
        bool selected = false;
        GroupHealth health;
        std::array<Polyline, 2> points;
    };
    struct Hit {
        const Line* line = nullptr;
        Lane lane = Ratio;
        std::size_t point = 0;
    };

    const RunEntry* shownRun() const;
    void refresh();
    void collectLines(const RunEntry& entry);
    void fitLane(Lane lane, Step steps);
    std::optional<Hit> hitAt(QPointF position) const;
    void paintBand(QPainter& painter) const;
    void paintNames(QPainter& painter, Lane lane) const;
    void paintHover(QPainter& painter) const;

    Document& document_;
    const Lab& lab_;
    std::array<QCPAxisRect*, 2> lanes_;
    GraphPool graphs_;
    std::vector<Line> lines_;
    QString summary_;
    double starvedBelow_ = 0;
    /// The run that was asked for, and the newest at that time.
    std::pair<int, int> picked_;
    std::optional<QPointF> pointer_;
};

} // namespace lrlab::ui
