#include "ui/runs/card_delegate.h"

#include "ui/runs/run_model.h"
#include "ui/theme/theme.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>

namespace lrlab::ui {
namespace {

constexpr int cardGap = 7;
constexpr int cardPadding = 8;
constexpr int dotColumn = 28;

void drawPin(QPainter& painter, QPointF middle) {
    painter.save();
    painter.translate(middle);
    painter.rotate(40);
    painter.setPen(QPen(colors().muted, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colors().muted);
    painter.drawPolygon(
        QPolygonF{QPointF(-2, -5.5), {2, -5.5}, {1.5, -1.5}, {3.5, 1}, {-3.5, 1}, {-1.5, -1.5}});
    painter.drawLine(QLineF(0, 1, 0, 6));
    painter.restore();
}

} // namespace

QSize CardDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
    return {1, 3 * (option.fontMetrics.height() + 2) + 2 * cardPadding + cardGap};
}

void CardDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const bool shown = index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
    const QRectF card = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5 - cardGap);
    const double lineHeight = option.fontMetrics.height() + 2;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option.state.testFlag(QStyle::State_Selected) ? colors().accent : colors().border);
    painter->setBrush(shown ? colors().surface : colors().window);
    painter->drawRoundedRect(card, 5, 5);

    const auto color = index.data(Qt::DecorationRole).value<QColor>();
    painter->setPen(QPen(color, 1.5));
    painter->setBrush(shown ? QBrush(color) : Qt::NoBrush);
    painter->drawEllipse(card.topLeft() + QPointF(dotColumn / 2.0 + 1, cardPadding + lineHeight / 2), 5, 5);

    if (index.data(RunModel::PinnedRole).toBool()) {
        drawPin(*painter, card.topLeft() + QPointF(dotColumn / 2.0 + 1, cardPadding + 1.6 * lineHeight));
    }

    QRectF line(card.left() + dotColumn, card.top() + cardPadding, card.width() - dotColumn - 5, lineHeight);
    const auto write = [&](int role, const QFont& font, const QColor& ink) {
        painter->setFont(font);
        painter->setPen(ink);
        painter->drawText(line, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(index.data(role).toString(), Qt::ElideRight,
                                                            qRound(line.width())));
        line.translate(0, lineHeight);
    };
    QFont title = option.font;
    title.setBold(index.data(RunModel::OnScreenRole).toBool());
    QFont small = option.font;
    small.setPointSizeF(small.pointSizeF() * 0.9);
    const QColor ink = shown ? colors().text : colors().muted;
    write(Qt::DisplayRole, title, ink);
    write(RunModel::SetupRole, small, colors().muted);
    write(RunModel::ResultRole, small, index.data(RunModel::WentWrongRole).toBool() ? colors().danger : ink);
    painter->restore();
}

bool CardDelegate::editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                               const QModelIndex& index) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    const bool dotClicked = mouse && event->type() == QEvent::MouseButtonRelease &&
                            mouse->button() == Qt::LeftButton &&
                            mouse->pos().x() < option.rect.left() + dotColumn;
    const bool spacePressed = key && key->key() == Qt::Key_Space;
    if (!dotClicked && !spacePressed) {
        return false;
    }
    return model->setData(index,
                          index.data(Qt::CheckStateRole).toInt() == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                          Qt::CheckStateRole);
}

void CardDelegate::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                        const QModelIndex&) const {
    editor->setGeometry(option.rect.left() + dotColumn - 3, option.rect.top() + cardPadding - 3,
                        option.rect.width() - dotColumn - 2, option.fontMetrics.height() + 7);
}

void CardDelegate::setEditorData(QWidget* editor, const QModelIndex& index) const {
    // A run in progress changes its row at every frame.
    if (const auto* field = qobject_cast<QLineEdit*>(editor);
        field && field->text().isEmpty() && !field->isModified()) {
        QStyledItemDelegate::setEditorData(editor, index);
    }
}

} // namespace lrlab::ui
