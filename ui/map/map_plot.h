#pragma once

#include "ui/lab/lab.h"
#include "ui/map/map_painter.h"

namespace lrlab::ui {

/// The lab's map as a heat map. A click or Enter picks a cell, and a dragged box picks a part to look into.
class MapPlot : public Plot {
    Q_OBJECT
public:
    explicit MapPlot(const Lab& lab, QWidget* parent = nullptr);

    /// `designValues` are the design's own along the axes, if it has them.
    void refresh(bool byAccuracy, const Numbers& designValues);
    QPoint middleOf(std::size_t cell) const;

signals:
    void picked(std::size_t cell);
    /// Two opposite corners.
    void boxed(std::size_t first, std::size_t second);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    MapPainter painterOf(const LossMap& map) const { return {map, lane_, byAccuracy_}; }
    /// The cell nearest to the position.
    std::size_t cellAt(QPoint position) const;
    void point(std::optional<std::size_t> cell);
    void paintMap(QPainter& painter) const;
    void paintPointer(QPainter& painter) const;

    const Lab& lab_;
    QCPAxisRect* lane_;
    bool byAccuracy_ = false;
    Numbers designValues_;
    /// The cell under the pointer or the keys, and the one at which a drag began.
    std::optional<std::size_t> pointed_;
    std::optional<std::size_t> anchor_;
};

} // namespace lrlab::ui
