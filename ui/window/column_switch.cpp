#include "ui/window/column_switch.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <QAction>
#include <QPainter>

namespace lrlab::ui {

ColumnSwitch::ColumnSwitch(QAction& action, Qt::Edge side) : action_(action), side_(side) {
    setObjectName(action.objectName());
    setProperty("role", "link");
    setAccessibleName(action.iconText());
    setToolTip(toolTipText(
        tr("Folds or opens the %1 (%2)")
            .arg(action.iconText().toLower(), action.shortcut().toString(QKeySequence::NativeText))));
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QPushButton::clicked, &action, &QAction::trigger);
    connect(&action, &QAction::toggled, this, qOverload<>(&QWidget::update));
}

QSize ColumnSwitch::sizeHint() const { return QSize(24, 22) * typeScale(); }

void ColumnSwitch::paintEvent(QPaintEvent* event) {
    QPushButton::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF frame({}, QSizeF(14, 11) * typeScale());
    frame.moveCenter(QRectF(rect()).center());
    frame = QRectF(frame.toRect()).translated(0.5, 0.5);
    QRectF column(frame.topLeft(), QSizeF(std::round(frame.width() / 3), frame.height()));
    if (side_ == Qt::RightEdge) {
        column.moveRight(frame.right());
    }
    painter.setPen(colors().muted);
    painter.drawRoundedRect(frame, 1.5, 1.5);
    painter.setBrush(action_.isChecked() ? QBrush(colors().muted) : Qt::NoBrush);
    painter.drawRect(column);
}

} // namespace lrlab::ui
