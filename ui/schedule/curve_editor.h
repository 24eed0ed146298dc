#pragma once

#include "ui/schedule/handle_keys.h"

namespace lrlab::ui {

/// The mouse on one lane of a plot: it drags the handles of the selected group's curve, adds to them, or
/// draws.
class CurveEditor : public QObject {
public:
    CurveEditor(LaneHandles& handles, HandleKeys& keys, Plot& plot);

    /// What the bubble adds while a handle is moved; it may be empty.
    std::function<QString()> effect;

    void setSnapping(bool snapping) { snapping_ = snapping; }

    /// While this holds, the lane must not refit itself under the user's hand.
    bool dragging() const { return drag_.has_value(); }
    /// True while it shows a bubble of its own.
    bool engaged() const { return dragging() || !hovered_.empty(); }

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

    bool canDrawAt(QPointF position) const;
    double reach(Qt::KeyboardModifiers modifiers) const;
    CurvePoint pointAt(QPointF position, const Drag& drag) const;

    bool takeMouse(const QMouseEvent& mouse);
    bool press(const QMouseEvent& mouse);
    void moveHandle(Drag& drag, QPointF position, Qt::KeyboardModifiers modifiers);
    void draw(Drag& drag, QPointF position);
    void finish(bool keep);
    void hover(QPointF position);
    QString describe(const Handle& handle) const;
    QString withEffect(const QString& text) const;
    void paint(QPainter& painter) const;

    LaneHandles& handles_;
    HandleKeys& keys_;
    Document& document_;
    Plot& plot_;
    std::optional<Drag> drag_;
    std::string hovered_;
    bool snapping_ = true;
    bool ownsCursor_ = false;
};

} // namespace lrlab::ui
