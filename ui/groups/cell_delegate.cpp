#include "ui/groups/cell_delegate.h"

#include "ui/base/short_names.h"
#include "ui/groups/group_model.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QAbstractItemView>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPainter>
#include <QTimer>

namespace lrlab::ui {
namespace {

constexpr const char* chosen = "chosen";

/// Lines the text up with the header's, and leaves room for the mark of an override.
QStyleOptionViewItem padded(QStyleOptionViewItem option, const QModelIndex& index) {
    option.rect.adjust(index.column() == 0 ? 0 : 5, 0, 0, 0);
    return option;
}

} // namespace

QWidget* CellDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem&,
                                    const QModelIndex& index) const {
    const QStringList choices = index.data(GroupModel::ChoicesRole).toStringList();
    if (choices.isEmpty()) {
        auto* field = new QLineEdit(parent);
        field->setPlaceholderText(columnOf(index) == GroupColumn::Frozen ? tr("until…")
                                                                         : index.data().toString());
        return field;
    }
    auto* box = new ChoiceBox(parent);
    box->addItems(choices);
    connect(box, &QComboBox::activated, this, [self = const_cast<CellDelegate*>(this), box] {
        box->setProperty(chosen, true);
        emit self->commitData(box);
        emit self->closeEditor(box);
    });
    // A list that opened during the double click would close again with its release.
    auto* opener = new QTimer(box);
    connect(opener, &QTimer::timeout, box, [opener, box] {
        if (QGuiApplication::mouseButtons() == Qt::NoButton) {
            opener->stop();
            box->showPopup();
        }
    });
    opener->start(10);
    return box;
}

void CellDelegate::setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const {
    // Looking into a cell must not turn what it inherits into its own, nor copy it to the other selected
    // groups.
    if (editor->property("modified").toBool() || editor->property(chosen).toBool()) {
        editor->setProperty(chosen, false);
        QStyledItemDelegate::setModelData(editor, model, index);
    }
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    QStyleOptionViewItem plain = padded(option, index);
    plain.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus | QStyle::State_MouseOver);
    QStyledItemDelegate::paint(painter, plain, index);
    painter->save();
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        painter->setPen(colors().accent);
        painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
    }
    if (index.data(GroupModel::OverridesRole).toBool()) {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colors().accent);
        painter->drawEllipse(QPointF(option.rect.left() + 3, option.rect.center().y() + 1), 2.5, 2.5);
    }
    painter->restore();
}

void CellDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const {
    QStyledItemDelegate::initStyleOption(option, index);
    const int room = option->rect.width() - 8;
    if (columnOf(index) == GroupColumn::Name && option->fontMetrics.horizontalAdvance(option->text) > room) {
        QStringList siblings;
        for (int row = 0; row < index.model()->rowCount(index.parent()); ++row) {
            siblings << index.siblingAtRow(row).data().toString();
        }
        option->text = shortenedAmong(option->text, siblings, option->fontMetrics, room);
    }
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
    return {1, option.fontMetrics.height() + 9};
}

bool CellDelegate::editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                               const QModelIndex& index) {
    return QStyledItemDelegate::editorEvent(event, model, padded(option, index), index);
}

} // namespace lrlab::ui
