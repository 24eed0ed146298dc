#include "ui/plots/curve_editor.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "ui/models/group_cells.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr double handleRadius = 5.5;
constexpr double grabRadius = 13;
/// A hand that moves along one axis wobbles this far along the other.
constexpr double wobble = 3;

} // namespace

CurveEditor::CurveEditor(Document& document, Plot& plot, QCPAxisRect* lane, Channel channel)
    : document_(document), plot_(plot), lane_(lane), channel_(channel) {
    plot.installEventFilter(this);
    plot.addPainter("overlay", [this](QPainter& painter) { paint(painter); });
    // An undo or another file in the middle of a drag takes away what the drag started from.
    connect(&document, &Document::changed, this, [this] {
        if (!document_.previewing()) {
            drag_.reset();
        }
    });
}

std::vector<Handle> CurveEditor::handles() const {
    const Plan& plan = document_.plan();
    const PlannedCurve* curve = plan.curve(document_.selectedGroup(), channel_);
    const GroupPlan& group = plan.groups[document_.selectedGroup()];
    if (!curve || group.scale(channel_) == 0 || !whyUnused(group, channel_).empty()) {
        return {};
    }
    return curveHandles(curve->spec, plan.context(*curve));
}

QPointF CurveEditor::positionOf(const Handle& handle) const {
    const double scale = document_.plan().groups[document_.selectedGroup()].scale(channel_);
    return pixelOf(lane_, static_cast<double>(handle.step), handle.value * scale);
}

std::optional<QPointF> CurveEditor::handlePosition(const std::string& name) const {
    for (const Handle& handle : handles()) {
        if (handle.name == name) {
            return positionOf(handle);
        }
    }
    return std::nullopt;
}

std::optional<Handle> CurveEditor::handleAt(QPointF position) const {
    std::optional<Handle> nearest;
    double reach = grabRadius;
    for (const Handle& handle : handles()) {
        if (const double distance = QLineF(position, positionOf(handle)).length(); distance < reach) {
            reach = distance;
            nearest = handle;
        }
    }
    return nearest;
}

bool CurveEditor::canDrawAt(QPointF position) const {
    const std::size_t group = document_.selectedGroup();
    const PlannedCurve* curve = document_.plan().curve(group, channel_);
    return curve && behaviour(curve->spec).stroke && document_.plan().groups[group].scale(channel_) > 0 &&
           QRectF(lane_->rect()).contains(position);
}

CurvePoint CurveEditor::pointAt(QPointF position, const Drag& drag) const {
    const double share = (lane_->bottom() - position.y()) / lane_->height();
    const QCPRange& range = drag.values;
    const double value = valueAxis(lane_)->scaleType() == QCPAxis::stLogarithmic
                             ? range.lower * std::pow(range.upper / range.lower, share)
                             : range.lower + share * range.size();
    return {stepAxis(lane_)->pixelToCoord(position.x()),
            value / drag.start->groups[drag.group].scale(channel_)};
}

bool CurveEditor::eventFilter(QObject*, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    const QEvent::Type type = event->type();
    if (mouse && type == QEvent::MouseMove && drag_) {
        move(*drag_, mouse->position());
        return true;
    }
    if (mouse && type == QEvent::MouseMove) {
        hover(mouse->position());
    } else if (mouse && mouse->button() == Qt::LeftButton) {
        if (type != QEvent::MouseButtonRelease) {
            return press(mouse->position());
        }
        finish(true);
        hover(mouse->position());
    } else if (key && type == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        finish(false);
    } else if (type == QEvent::Leave && !drag_) {
        hover({-100, -100});
    }
    return false;
}

bool CurveEditor::press(QPointF position) {
    const std::optional<Handle> handle = handleAt(position);
    if (!handle && !canDrawAt(position)) {
        return false;
    }
    Drag& drag = drag_.emplace(Drag{document_.sharedPlan(),
                                    document_.selectedGroup(),
                                    handle,
                                    position,
                                    handle ? positionOf(*handle) - position : QPointF(),
                                    valueAxis(lane_)->range(),
                                    {}});
    drag.last = pointAt(position, drag);
    if (!handle) {
        move(drag, position);
    }
    return true;
}

void CurveEditor::move(Drag& drag, QPointF position) {
    // A handle moves from where the drag began; a stroke adds to what has been drawn.
    const PlanPtr base = drag.handle ? drag.start : document_.sharedPlan();
    const PlannedCurve& curve = *base->curve(drag.group, channel_);
    CurvePoint to = pointAt(position + drag.grip, drag);
    const QPointF moved = position - drag.pressedAt;
    if (drag.handle && !document_.previewing() && moved.manhattanLength() < wobble) {
        return;
    }
    if (drag.handle && std::abs(moved.x()) < wobble) {
        to.step = static_cast<double>(drag.handle->step);
    }
    if (drag.handle && std::abs(moved.y()) < wobble && std::abs(moved.x()) > 3 * wobble) {
        to.value = drag.handle->value;
    }
    const Spec edited = drag.handle ? dragHandle(curve.spec, base->context(curve), *drag.handle,
                                                 {std::llround(to.step), roundToDigits(to.value, 3)})
                                    : drawStroke(curve.spec, base->context(curve), drag.last, to);
    try {
        document_.preview(withCurve(base->project, drag.group, channel_, edited));
        drag.last = to;
    } catch (const InputError&) {
        // The curve stays at the last valid place that the pointer passed.
        return;
    }
}

void CurveEditor::finish(bool keep) {
    if (!drag_) {
        return;
    }
    const QString label = (drag_->handle ? tr("Drag %1") : tr("Draw %1")).arg(channelLabel(channel_));
    drag_.reset();
    if (keep) {
        document_.commitPreview(label);
    } else {
        document_.cancelPreview();
    }
}

void CurveEditor::hover(QPointF position) {
    const std::optional<Handle> handle = handleAt(position);
    hovered_ = handle ? handle->name : "";
    const bool wantsCursor = handle || canDrawAt(position);
    if (handle) {
        plot_.setCursor(handle->movesInTime ? Qt::SizeAllCursor : Qt::SizeVerCursor);
    } else if (wantsCursor) {
        plot_.setCursor(Qt::CrossCursor);
    } else if (ownsCursor_) {
        plot_.unsetCursor();
    }
    ownsCursor_ = wantsCursor;
}

void CurveEditor::paint(QPainter& painter) const {
    const Plan& plan = document_.plan();
    const double scale = plan.groups[document_.selectedGroup()].scale(channel_);
    const std::string& active = drag_ && drag_->handle ? drag_->handle->name : hovered_;
    const std::vector<Handle> all = handles();
    for (const Handle& handle : all) {
        const double radius = handleRadius + (handle.name == active ? 1 : 0);
        painter.setPen(QPen(colors().accent, 2));
        painter.setBrush(handle.name == active ? colors().accent : colors().surface);
        painter.drawEllipse(positionOf(handle), radius, radius);
    }
    if (const auto handle = std::ranges::find(all, active, &Handle::name); handle != all.end()) {
        std::string text = cat(handle->name, " ", brief(handle->value * scale));
        if (handle->movesInTime) {
            const double percent =
                100.0 * static_cast<double>(handle->step + 1) / static_cast<double>(plan.timeline.steps);
            text += cat(" at step ", grouped(handle->step), " (", fixed(percent, 0), " %)");
        }
        const auto followers =
            std::ranges::count(plan.groups, plan.groups[document_.selectedGroup()].curves[channel_],
                               [&](const GroupPlan& group) { return group.curves[channel_]; });
        if (followers > 1) {
            text += cat("\n", followers, " groups share this curve; Override, on the left, parts them");
        }
        drawBubble(painter, plot_.rect(), positionOf(*handle), qt(text));
    } else if (drag_) {
        const Step step = std::clamp<Step>(std::llround(drag_->last.step), 0, plan.timeline.steps - 1);
        const double value = plan.curve(drag_->group, channel_)->curve.at(step) * scale;
        drawBubble(painter, plot_.rect(), pixelOf(lane_, static_cast<double>(step), value),
                   qt(cat(brief(value), " at step ", grouped(step))));
    }
}

} // namespace lrlab::ui
