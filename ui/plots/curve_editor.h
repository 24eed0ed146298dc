#pragma once

#include "core/curves/curve_kind.h"
#include "ui/document/document.h"
#include "ui/plots/plot_parts.h"

namespace lrlab::ui {

/// The mouse on one lane of a plot: it drags the handles of the selected group's curve, or draws on it.
class CurveEditor : public QObject {
public:
    CurveEditor(Document& document, Plot& plot, QCPAxisRect* lane, Channel channel);

    void setChannel(Channel channel) { channel_ = channel; }

    /// While this holds, the lane must not refit itself under the user's hand.
    bool dragging() const { return drag_.has_value(); }
    /// True while it shows a bubble of its own.
    bool engaged() const { return dragging() || !hovered_.empty(); }
    std::optional<QPointF> handlePosition(const std::string& name) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Drag {
        PlanPtr start;
        std::size_t group = 0;
        /// Empty when drawing freehand.
        std::optional<Handle> handle;
        QPointF pressedAt;
        /// From the pointer to the handle's centre, so that the handle does not jump.
        QPointF grip;
        /// The axis as it was at the press, so that its growing does not feed back into the value.
        QCPRange values;
        CurvePoint last;
    };

    std::vector<Handle> handles() const;
    QPointF positionOf(const Handle& handle) const;
    std::optional<Handle> handleAt(QPointF position) const;
    bool canDrawAt(QPointF position) const;
    CurvePoint pointAt(QPointF position, const Drag& drag) const;

    bool press(QPointF position);
    void move(Drag& drag, QPointF position);
    void finish(bool keep);
    void hover(QPointF position);
    void paint(QPainter& painter) const;

    Document& document_;
    Plot& plot_;
    QCPAxisRect* lane_;
    Channel channel_;
    std::optional<Drag> drag_;
    std::string hovered_;
    bool ownsCursor_ = false;
};

} // namespace lrlab::ui
