#include "ui/widgets/gallery_box.h"

#include "ui/theme/theme.h"

#include <QListWidget>
#include <QPainter>
#include <QScreen>
#include <QStyledItemDelegate>
#include <QTextDocumentFragment>

namespace lrlab::ui {
namespace {

/// A sketch with so few corners shows them as handles.
constexpr int mostMarkedCorners = 6;
constexpr int sketchRole = Qt::UserRole;

class Thumbnails : public QStyledItemDelegate {
public:
    Thumbnails(QSize size, QObject* parent) : QStyledItemDelegate(parent), size_(size) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return size_; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool lit = option.state.testFlag(QStyle::State_Selected);
        const QRectF card = QRectF(option.rect).adjusted(3.5, 3.5, -3.5, -3.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(lit ? colors().accent : colors().border);
        painter->setBrush(blend(colors().surface, colors().accent, lit ? 0.1 : 0));
        painter->drawRoundedRect(card, 5, 5);

        const QRectF plot = card.adjusted(11, 11, -11, -option.fontMetrics.height() - 11);
        QPolygonF line = QTransform(plot.width(), 0, 0, -plot.height(), plot.left(), plot.bottom())
                             .map(index.data(sketchRole).value<QPolygonF>());
        painter->setPen(QPen(colors().accent, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->drawPolyline(line);
        painter->setBrush(colors().surface);
        for (const QPointF corner : line.size() <= mostMarkedCorners ? line : QPolygonF()) {
            painter->drawEllipse(corner, 2.6, 2.6);
        }
        painter->setPen(Qt::NoPen);
        painter->setBrush(withAlpha(colors().accent, 0.1));
        painter->drawPolygon(line << plot.bottomRight() << plot.bottomLeft());

        painter->setPen(colors().text);
        painter->drawText(card.adjusted(0, 0, 0, -5), Qt::AlignHCenter | Qt::AlignBottom,
                          index.data().toString());
        painter->restore();
    }

private:
    QSize size_;
};

} // namespace

void GalleryBox::showPopup() {
    auto* popup = new QFrame(window(), Qt::Popup);
    popup->setProperty("role", "card");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setAttribute(Qt::WA_NoMouseReplay);
    auto* grid = new QListWidget;
    grid->setObjectName("gallery");
    grid->setAccessibleName(accessibleName());
    int widest = 0;
    for (int row = 0; row < count(); ++row) {
        auto* item = new QListWidgetItem(itemText(row), grid);
        item->setData(sketchRole, sketch(itemData(row).toString()));
        widest = std::max(widest, fontMetrics().horizontalAdvance(itemText(row)));
    }
    const int columns = count() % 4 == 0 ? 4 : 6;
    const QSize cell(widest + 22, 70 + fontMetrics().height());
    grid->setItemDelegate(new Thumbnails(cell, grid));
    grid->setViewMode(QListView::IconMode);
    grid->setMovement(QListView::Static);
    grid->setGridSize(cell);
    grid->setMouseTracking(true);
    grid->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    grid->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    grid->setFixedSize(columns * cell.width() + 4, (count() + columns - 1) / columns * cell.height() + 2);
    QLabel* help = makeLabel("muted");
    help->setIndent(4);
    help->setWordWrap(true);
    help->setFixedHeight(2 * fontMetrics().lineSpacing());
    help->setAlignment(Qt::AlignTop);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {7, 7, 5, 5}, 4, popup);
    column->addWidget(grid);
    column->addWidget(help);

    connect(grid, &QListWidget::currentRowChanged, help, [this, help](int row) {
        help->setText(
            QTextDocumentFragment::fromHtml(itemData(row, Qt::ToolTipRole).toString()).toPlainText());
    });
    connect(grid, &QListWidget::itemEntered, grid, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(grid, signal, this, [this, popup, grid](QListWidgetItem* item) {
            if (popup->isVisible()) {
                setCurrentIndex(grid->row(item));
                popup->close();
                emit activated(currentIndex());
            }
        });
    }
    grid->setCurrentRow(currentIndex());

    popup->adjustSize();
    const QRect room = screen()->availableGeometry();
    const QPoint corner = mapToGlobal(rect().bottomLeft());
    const bool fitsBelow = corner.y() + popup->height() < room.bottom();
    popup->move(std::max(room.left(), std::min(corner.x(), room.right() - popup->width())),
                std::max(room.top(), fitsBelow ? corner.y() + 3 : corner.y() - height() - popup->height()));
    popup->show();
    grid->setFocus();
    // The base class counts its own list as open until it is told otherwise.
    QComboBox::hidePopup();
}

} // namespace lrlab::ui
