#include "ui/groups/layer_drag.h"

#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

namespace lrlab::ui {

LayerDrag::LayerDrag(GroupView& view)
    : QObject(&view), view_(view), tag_(makeLabel("tag")), outline_(makeFrame("target")) {
    tag_->setObjectName("dragTag");
    for (QWidget* overlay : {static_cast<QWidget*>(tag_), outline_}) {
        overlay->setParent(view.viewport());
        overlay->setAttribute(Qt::WA_TransparentForMouseEvents);
        overlay->hide();
    }
    view.viewport()->installEventFilter(this);
    view.installEventFilter(this);
    scroller_.setInterval(70);
    connect(&scroller_, &QTimer::timeout, this, [this] {
        constexpr int edge = 10;
        const int below = view_.viewport()->height() - pointer_.y();
        const int rows = pointer_.y() < edge ? -1 : (below >= 0 && below < edge ? 1 : 0);
        view_.verticalScrollBar()->setValue(view_.verticalScrollBar()->value() + rows);
        showFeedback();
    });
    connect(&view.groups(), &GroupModel::modelAboutToBeReset, this, &LayerDrag::end);
}

bool LayerDrag::eventFilter(QObject* watched, QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key && key->key() == Qt::Key_Escape && !parameters_.empty()) {
        end();
        return true;
    }
    // In this order, since other events still come while the view is being destroyed.
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (!mouse || watched != view_.viewport()) {
        return false;
    }
    if (event->type() == QEvent::MouseMove) {
        return mouse->buttons().testFlag(Qt::LeftButton) && move(*mouse);
    }
    if (event->type() != QEvent::MouseButtonRelease) {
        end();
        pressedAt_ = mouse->pos();
        pressed_ =
            mouse->button() == Qt::LeftButton ? view_.indexAt(pressedAt_).siblingAtColumn(0) : QModelIndex();
        return false;
    }
    const Strings parameters = parameters_;
    const Target to = target();
    end();
    if (!parameters.empty() && to.valid) {
        emit dropped(parameters, to.group);
    }
    return !parameters.empty();
}

bool LayerDrag::move(const QMouseEvent& event) {
    pointer_ = event.pos();
    const bool far = (pointer_ - pressedAt_).manhattanLength() >= QApplication::startDragDistance();
    if (parameters_.empty() && pressed_.isValid() && far && view_.selectionModel()->isSelected(pressed_)) {
        parameters_ = view_.selectedParameters();
        const qsizetype rows = view_.selectionModel()->selectedRows().size();
        what_ = rows > 1 ? tr("%1 rows").arg(rows) : pressed_.data().toString();
        scroller_.start();
    }
    showFeedback();
    // Dragging moves layers, and never extends the selection.
    return true;
}

LayerDrag::Target LayerDrag::target() const {
    const QRect area = view_.viewport()->rect();
    if (parameters_.empty() || pointer_.x() < 0 || pointer_.x() > area.right() || pointer_.y() < 0) {
        return {};
    }
    const QModelIndex row = area.contains(pointer_) ? view_.indexAt({1, pointer_.y()}) : QModelIndex();
    const GroupModel& model = view_.groups();
    const auto holds = [&](std::size_t group) {
        const Strings& members = model.node(model.index(static_cast<int>(group), 0)).parameters;
        const bool all = std::ranges::all_of(
            parameters_, [&](const std::string& name) { return std::ranges::count(members, name) > 0; });
        return all ? members.size() : 0;
    };
    if (!row.isValid()) {
        return {holds(model.node(pressed_).group) != parameters_.size(), {}};
    }
    return {holds(model.node(row).group) == 0, model.node(row).group};
}

void LayerDrag::showFeedback() {
    if (parameters_.empty()) {
        return;
    }
    const Target to = target();
    QString text = tr("Drop %1 on another group, or below the rows for a new one").arg(what_);
    outline_->setVisible(to.valid && to.group);
    if (to.valid && to.group) {
        const QModelIndex group = view_.groups().index(static_cast<int>(*to.group), 0);
        const QRect row = view_.visualRect(group);
        outline_->setGeometry(0, row.top(), view_.viewport()->width(), row.height());
        text = (pressed_.parent().isValid() ? tr("Move %1 to %2") : tr("Merge %1 into %2"))
                   .arg(what_, group.data().toString());
    } else if (to.valid) {
        text = tr("Make a new group of %1").arg(what_);
    }
    tag_->setText(text);
    tag_->adjustSize();
    const QSize room = view_.viewport()->size() - tag_->size();
    tag_->move(std::max(0, std::min(pointer_.x() + 16, room.width())),
               std::max(0, std::min(pointer_.y() + 2, room.height())));
    tag_->show();
    tag_->raise();
    view_.viewport()->setCursor(Qt::ClosedHandCursor);
}

void LayerDrag::end() {
    parameters_.clear();
    pressed_ = QModelIndex();
    scroller_.stop();
    tag_->hide();
    outline_->hide();
    view_.viewport()->unsetCursor();
}

} // namespace lrlab::ui
