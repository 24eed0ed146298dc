#pragma once

#include "ui/document/document.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Each group's peak rate, from the input to the output. Dragging a block sets the layer decay, and dragging
/// the head moves them all. With Shift, or where groups have no depths, it moves that group alone.
class LadderPlot : public Plot {
public:
    explicit LadderPlot(Document& document);

    QPointF positionOf(std::size_t group) const;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Drag {
        PlanPtr start;
        std::size_t group = 0;
        /// From the pointer to the dot, so that the dot does not jump.
        double grip = 0;
    };

    void refresh();
    std::optional<std::size_t> groupAt(QPointF position) const;
    void paintDots(QPainter& painter) const;
    void paintNames(QPainter& painter) const;
    void paintHint(QPainter& painter) const;

    Document& document_;
    QCPAxisRect* lane_;
    std::optional<Drag> drag_;
    std::optional<std::size_t> hovered_;
};

} // namespace lrlab::ui
