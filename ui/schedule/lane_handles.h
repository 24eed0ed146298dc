#pragma once

#include "ui/schedule/curve_commands.h"
#include "ui/schedule/step_view.h"

namespace lrlab::ui {

/// The handles of the selected group's curve, as they lie on one lane, and which of them is chosen.
class LaneHandles {
public:
    LaneHandles(Document& document, QCPAxisRect* lane, StepView& view, Channel channel)
        : commands_(document, channel), lane_(lane), view_(view) {}

    void setChannel(Channel channel);
    const CurveCommands& commands() const { return commands_; }
    QCPAxisRect* lane() const { return lane_; }
    StepView& view() const { return view_; }

    /// Of the curve and its handles. With none set, it is the accent.
    QColor color() const;
    void setColor(const QColor& color) { color_ = color; }

    /// Null when there is nothing to edit.
    const PlannedCurve* curve() const;
    /// From left to right.
    std::vector<Handle> all() const;
    std::optional<Handle> named(const std::string& name) const;
    QPointF positionOf(const Handle& handle) const;
    /// The nearest within reach of a pointer.
    std::optional<Handle> at(QPointF position) const;

    /// The one that the keys work on.
    std::optional<Handle> chosen() const;
    void choose(const std::string& name);

    /// The curve's value at a height, on an axis that shows `values`.
    double valueAt(double y, const QCPRange& values) const;
    /// The roundest step and value within `reach` pixels of the position.
    Move moveTo(QPointF position, const QCPRange& values, double reach, Step lead = 0) const;

    /// Adds a point or milestone and chooses it. False when the curve's kind has none.
    bool insert(const Move& at);
    bool canRemove(const Handle& handle) const;
    void remove(const Handle& handle);

private:
    /// Before it, the curve is locked or is an earlier one.
    Step firstFreeStep() const;

    CurveCommands commands_;
    QCPAxisRect* lane_;
    StepView& view_;
    QColor color_;
    std::string chosen_;
    const Kind* chosenKind_ = nullptr;
};

} // namespace lrlab::ui
