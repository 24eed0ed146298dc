#include "ui/schedule/handle_keys.h"

#include "core/base/input_error.h"
#include "core/curves/snapping.h"

namespace lrlab::ui {
namespace {

QPoint directionOf(int key) {
    return {int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
            int{key == Qt::Key_Up} - int{key == Qt::Key_Down}};
}

/// About a hundredth of the axis; on a log axis, one in the second digit.
double valueSpacing(const LaneHandles& lane, double value, int direction) {
    const QCPAxis* axis = valueAxis(lane.lane());
    if (axis->scaleType() != QCPAxis::stLogarithmic) {
        return roundSpacing(axis->range().size() / lane.commands().scale() / 50);
    }
    const double size = value > 0 ? value * (direction < 0 ? 0.999 : 1.001)
                                  : 10 * axis->range().lower / lane.commands().scale();
    return std::pow(10.0, std::floor(std::log10(size)) - 1);
}

} // namespace

HandleKeys::HandleKeys(Document& document, Plot& plot) : document_(document), plot_(plot) {
    plot.setFocusPolicy(Qt::StrongFocus);
    plot.installEventFilter(this);
}

void HandleKeys::choose(LaneHandles& lane, const std::string& name) {
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
        lanes_[i]->choose(lanes_[i] == &lane ? name : "");
        current_ = lanes_[i] == &lane ? i : current_;
    }
    plot_.layer("overlay")->replot();
}

bool HandleKeys::eventFilter(QObject*, QEvent* event) {
    const QEvent::Type type = event->type();
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (const auto* focus = dynamic_cast<QFocusEvent*>(event)) {
        finishNudge();
        if (focus->gotFocus() &&
            (focus->reason() == Qt::TabFocusReason || focus->reason() == Qt::BacktabFocusReason)) {
            choose(lane(), "");
            leading_ = true;
            advance(focus->reason() == Qt::TabFocusReason);
        }
        plot_.layer("overlay")->replot();
    } else if (type == QEvent::MouseMove) {
        leading_ = false;
    } else if (key && type == QEvent::KeyRelease && !key->isAutoRepeat()) {
        finishNudge();
    } else if (key && type == QEvent::KeyPress) {
        bool taken = true;
        plot_.attempt([&] { taken = press(*key); });
        leading_ |= taken;
        plot_.layer("overlay")->replot();
        return taken;
    }
    return false;
}

bool HandleKeys::press(const QKeyEvent& key) {
    const std::optional<Handle> handle = lane().chosen();
    const QPoint direction = directionOf(key.key());
    if (key.matches(QKeySequence::Paste) && lane().commands().curve()) {
        lane().commands().paste();
    } else if (!handle) {
        const bool starts = !direction.isNull() || key.key() == Qt::Key_Space || key.key() == Qt::Key_Return;
        return starts && advance(true);
    } else if (key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab) {
        return advance(key.key() == Qt::Key_Tab && !key.modifiers().testFlag(Qt::ShiftModifier));
    } else if (!direction.isNull()) {
        nudge(*handle, direction, key.modifiers());
    } else if (key.key() == Qt::Key_Escape && std::exchange(nudging_, false)) {
        document_.cancelPreview();
    } else if (key.key() == Qt::Key_Escape) {
        choose(lane(), "");
    } else if ((key.key() == Qt::Key_Delete || key.key() == Qt::Key_Backspace) && lane().canRemove(*handle)) {
        lane().remove(*handle);
    } else if (key.key() == Qt::Key_Insert || key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        insertAfter(*handle);
    } else {
        return false;
    }
    return true;
}

bool HandleKeys::advance(bool forward) {
    finishNudge();
    std::vector<std::pair<LaneHandles*, Handle>> order;
    for (LaneHandles* each : lanes_) {
        for (const Handle& handle : each->all()) {
            order.emplace_back(each, handle);
        }
    }
    if (!forward) {
        std::ranges::reverse(order);
    }
    auto next = order.begin();
    if (const std::optional<Handle> chosen = lane().chosen()) {
        next = 1 + std::ranges::find_if(order, [&](const auto& entry) {
                   return entry.first == &lane() && entry.second.name == chosen->name;
               });
    }
    if (next == order.end()) {
        choose(lane(), "");
        return false;
    }
    choose(*next->first, next->second.name);
    lane().view().reveal(next->second.step);
    return true;
}

void HandleKeys::nudge(const Handle& handle, QPoint direction, Qt::KeyboardModifiers modifiers) {
    const CurveCommands& commands = lane().commands();
    const StepView& view = lane().view();
    const bool fine = modifiers.testAnyFlags(Qt::AltModifier | Qt::ControlModifier);
    const double stride = fine ? 0.1 : (modifiers.testFlag(Qt::ShiftModifier) ? 10 : 1);
    const double unit = fine ? 1 : view.stepsInUnit();
    const double spacing = fine ? 1 : stride * roundSpacing(std::max(1.0, view.range().size() / 90) / unit);
    double place = static_cast<double>(handle.step + handle.lead) / unit;
    double value = handle.value;
    const Spec before = commands.curve()->spec;
    // Stairs and whole factors do not follow every nudge, so it goes on until the curve does.
    constexpr int mostTries = 200;
    for (int tries = 0; tries < mostTries; ++tries) {
        Move move{.unit = view.unit()};
        if (direction.x() != 0) {
            place = nextMultiple(place, direction.x() * spacing);
            move.step = static_cast<Step>(std::floor(place * unit + 1e-6)) - handle.lead;
        } else {
            const double size = stride * valueSpacing(lane(), value, direction.y());
            move.value = value = nextMultiple(value, direction.y() * size);
        }
        const Spec after = dragHandle(before, commands.context(), handle, move);
        if (after == before) {
            continue;
        }
        nudging_ = true;
        try {
            document_.preview(commands.projectWith(after));
        } catch (const InputError&) {
            return;
        }
        const Handle moved = lane().chosen().value_or(Handle());
        if (moved.step != handle.step || moved.value != handle.value) {
            lane().view().reveal(moved.step);
            return;
        }
    }
}

void HandleKeys::finishNudge() {
    // A key that is held down makes one undo step.
    if (std::exchange(nudging_, false)) {
        document_.commitPreview(tr("Nudge %1").arg(channelLabel(lane().commands().channel())));
    }
}

void HandleKeys::insertAfter(const Handle& handle) {
    const std::vector<Handle> all = lane().all();
    const Curve& curve = lane().curve()->curve;
    const auto next = std::ranges::upper_bound(all, handle.step, {}, &Handle::step);
    const bool roomAfter = next != all.end() || handle.step + 1 < curve.steps();
    const Step before = all.size() > 1 ? all[all.size() - 2].step : 0;
    const Step step =
        (handle.step + (roomAfter ? (next == all.end() ? curve.steps() : next->step) : before)) / 2;
    lane().insert({step, roundToDigits(curve.at(step), 4), lane().view().unit()});
}

} // namespace lrlab::ui
