#include "ui/schedule/curve_editor.h"

#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr double handleRadius = 5.5;
/// A hand that moves along one axis wobbles this far along the other.
constexpr double wobble = 3;
/// How far a handle goes from the pointer to reach a round number.
constexpr double snapReach = 4;
constexpr std::size_t mostLargeHandles = 60;

} // namespace

CurveEditor::CurveEditor(LaneHandles& handles, HandleKeys& keys, Plot& plot)
    : handles_(handles), keys_(keys), document_(handles.commands().document()), plot_(plot) {
    plot.installEventFilter(this);
    plot.addPainter("overlay", [this](QPainter& painter) { paint(painter); });
    // An undo or another file in the middle of a drag takes away what the drag started from.
    connect(&document_, &Document::changed, this, [this] {
        if (!document_.previewing()) {
            drag_.reset();
        }
    });
}

bool CurveEditor::canDrawAt(QPointF position) const {
    return handles_.curve() && behaviour(handles_.curve()->spec).stroke &&
           QRectF(handles_.lane()->rect()).contains(position);
}

double CurveEditor::reach(Qt::KeyboardModifiers modifiers) const {
    // Either key will do, since some desktops keep Alt for moving windows.
    const bool reversed = modifiers.testAnyFlags(Qt::AltModifier | Qt::ControlModifier);
    return snapping_ != reversed ? snapReach : 0.5;
}

CurvePoint CurveEditor::pointAt(QPointF position, const Drag& drag) const {
    return {stepAxis(handles_.lane())->pixelToCoord(position.x()),
            handles_.valueAt(position.y(), drag.values)};
}

bool CurveEditor::eventFilter(QObject*, QEvent* event) {
    const QEvent::Type type = event->type();
    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event)) {
        return takeMouse(*mouse);
    }
    if (type == QEvent::Leave && !drag_) {
        hover({-100, -100});
    }
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    const bool busy = drag_ && (key || type == QEvent::Wheel || type == QEvent::ContextMenu);
    if (busy && key && type == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        finish(false);
    }
    return busy && type != QEvent::ShortcutOverride;
}

bool CurveEditor::takeMouse(const QMouseEvent& mouse) {
    if (mouse.type() == QEvent::MouseMove && drag_) {
        if (drag_->handle) {
            moveHandle(*drag_, mouse.position(), mouse.modifiers());
        } else {
            draw(*drag_, mouse.position());
        }
        return true;
    }
    if (mouse.type() == QEvent::MouseMove) {
        hover(mouse.position());
    } else if (mouse.button() == Qt::LeftButton && mouse.type() != QEvent::MouseButtonRelease) {
        return press(mouse);
    } else if (mouse.button() == Qt::LeftButton) {
        finish(true);
        hover(mouse.position());
    }
    return false;
}

bool CurveEditor::press(const QMouseEvent& mouse) {
    const QPointF position = mouse.position();
    const QCPRange values = valueAxis(handles_.lane())->range();
    const std::optional<Handle> handle = handles_.at(position);
    const bool inLane = QRectF(handles_.lane()->rect()).contains(position);
    if (!handle && inLane && handles_.curve() && mouse.type() == QEvent::MouseButtonDblClick) {
        bool added = false;
        plot_.attempt(
            [&] { added = handles_.insert(handles_.moveTo(position, values, reach(mouse.modifiers()))); });
        if (added) {
            keys_.choose(handles_, handles_.chosen().value_or(Handle()).name);
            return true;
        }
    }
    // With Shift, a drag on a freehand curve pans.
    if (!handle && (!canDrawAt(position) || mouse.modifiers().testFlag(Qt::ShiftModifier))) {
        return false;
    }
    keys_.choose(handles_, handle ? handle->name : "");
    Drag& drag = drag_.emplace(Drag{document_.sharedPlan(),
                                    document_.selectedGroup(),
                                    handle,
                                    position,
                                    handle ? handles_.positionOf(*handle) - position : QPointF(),
                                    values,
                                    {}});
    drag.last = pointAt(position, drag);
    if (!handle) {
        draw(drag, position);
    }
    return true;
}

void CurveEditor::moveHandle(Drag& drag, QPointF position, Qt::KeyboardModifiers modifiers) {
    const QPointF moved = position - drag.pressedAt;
    if (!document_.previewing() && moved.manhattanLength() < wobble) {
        return;
    }
    Move move = handles_.moveTo(position + drag.grip, drag.values, reach(modifiers), drag.handle->lead);
    const bool oneAxis =
        modifiers.testFlag(Qt::ShiftModifier) && drag.handle->movesInTime && drag.handle->movesInValue;
    const bool sideways = std::abs(moved.x()) > std::abs(moved.y());
    if (std::abs(moved.x()) < wobble || (oneAxis && !sideways)) {
        move.step.reset();
    }
    if (std::abs(moved.y()) < wobble || (oneAxis && sideways)) {
        move.value.reset();
    }
    const Channel channel = handles_.commands().channel();
    const PlannedCurve& curve = *drag.start->curve(drag.group, channel);
    try {
        document_.preview(withCurve(drag.start->project, drag.group, channel,
                                    dragHandle(curve.spec, drag.start->context(curve), *drag.handle, move)));
    } catch (const InputError&) {
        // The curve stays at the last valid place that the pointer passed.
        return;
    }
}

void CurveEditor::draw(Drag& drag, QPointF position) {
    const CurveCommands& commands = handles_.commands();
    const CurvePoint to = pointAt(position, drag);
    plot_.attempt([&] {
        document_.preview(
            commands.projectWith(drawStroke(commands.curve()->spec, commands.context(), drag.last, to)));
        drag.last = to;
    });
}

void CurveEditor::finish(bool keep) {
    if (!drag_) {
        return;
    }
    const QString label =
        (drag_->handle ? tr("Drag %1") : tr("Draw %1")).arg(channelLabel(handles_.commands().channel()));
    drag_.reset();
    if (keep) {
        document_.commitPreview(label);
    } else {
        document_.cancelPreview();
    }
}

void CurveEditor::hover(QPointF position) {
    const std::optional<Handle> handle = handles_.at(position);
    hovered_ = handle ? handle->name : "";
    const bool wantsCursor = handle || canDrawAt(position);
    if (handle && handle->movesInTime) {
        plot_.setCursor(handle->movesInValue ? Qt::SizeAllCursor : Qt::SizeHorCursor);
    } else if (wantsCursor) {
        plot_.setCursor(handle ? Qt::SizeVerCursor : Qt::CrossCursor);
    } else if (ownsCursor_) {
        plot_.unsetCursor();
    }
    ownsCursor_ = wantsCursor;
}

QString CurveEditor::describe(const Handle& handle) const {
    const CurveCommands& commands = handles_.commands();
    const Spec& curve = handles_.curve()->spec;
    const Field* field = curve.kind().findField(handle.name);
    // A handle that sets no height, such as a power, tells its field.
    const double value = field && !field->isLevel && field->type == FieldType::Number
                             ? curve.number(handle.name)
                             : handle.value * commands.scale();
    const QString name = field ? qt(field->label).toLower() : qt(handle.name);
    QString text =
        (handle.name == "value" ? channelLabel(commands.channel()) : name) + ": " + qt(brief(value, 4));
    if (handle.movesInTime) {
        text += tr(" at %1").arg(handles_.view().placeText(handle.step, handle.lead));
    }
    const std::vector<GroupPlan>& groups = document_.plan().groups;
    const auto curveOf = [&](const GroupPlan& group) { return group.curves[commands.channel()]; };
    if (const auto followers =
            std::ranges::count(groups, curveOf(groups[document_.selectedGroup()]), curveOf);
        followers > 1) {
        text += '\n' + tr("%1 groups share this curve; Override, on the left, parts them").arg(followers);
    }
    return text;
}

QString CurveEditor::withEffect(const QString& text) const {
    const bool edits = (drag_ && document_.previewing()) || (!drag_ && keys_.leading());
    const QString told = edits && effect ? effect() : QString();
    return told.isEmpty() ? text : text + '\n' + told;
}

void CurveEditor::paint(QPainter& painter) const {
    const std::optional<Handle> chosen = plot_.hasFocus() ? handles_.chosen() : std::nullopt;
    const std::string& active = drag_ && drag_->handle ? drag_->handle->name : hovered_;
    std::vector<Handle> shown = handles_.all();
    std::erase_if(shown, [&](const Handle& handle) {
        return !handles_.view().range().contains(static_cast<double>(handle.step));
    });
    const double large = handleRadius * typeScale();
    const double radius = shown.size() > mostLargeHandles ? large / 2 : large;
    for (const Handle& handle : shown) {
        const bool isChosen = chosen && chosen->name == handle.name;
        if (isChosen) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(withAlpha(handles_.color(), 0.22));
            painter.drawEllipse(handles_.positionOf(handle), 11 * typeScale(), 11 * typeScale());
        }
        const bool lit = isChosen || handle.name == active;
        painter.setPen(QPen(handles_.color(), (radius < large ? 1 : 2) * typeScale()));
        painter.setBrush(lit ? handles_.color() : colors().surface);
        painter.drawEllipse(handles_.positionOf(handle), lit ? large : radius, lit ? large : radius);
    }
    const std::string& told = active.empty() && chosen && keys_.leading() ? chosen->name : active;
    if (const auto handle = std::ranges::find(shown, told, &Handle::name); handle != shown.end()) {
        drawBubble(painter, plot_.rect(), handles_.positionOf(*handle), withEffect(describe(*handle)));
    } else if (drag_ && !drag_->handle) {
        const Step step =
            std::clamp<Step>(std::llround(drag_->last.step), 0, document_.plan().timeline.steps - 1);
        const double value = handles_.curve()->curve.at(step) * handles_.commands().scale();
        drawBubble(painter, plot_.rect(), pixelOf(handles_.lane(), static_cast<double>(step), value),
                   withEffect(tr("%1 at %2").arg(qt(brief(value)), handles_.view().placeText(step))));
    }
}

} // namespace lrlab::ui
