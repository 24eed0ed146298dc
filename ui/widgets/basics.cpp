#include "ui/widgets/basics.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QStyle>
#include <QStylePainter>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace lrlab::ui {

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
    if (widget->property(name) != value) {
        widget->setProperty(name, value);
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

void setRelativeFont(QWidget* widget, double factor) {
    followTypeScale(widget, [widget, factor] {
        QFont font = widget->font();
        font.setPointSizeF(QApplication::font().pointSizeF() * factor);
        widget->setFont(font);
    });
}

void setWidthOfText(QWidget* widget, const QString& text, int extra) {
    followTypeScale(widget, [=] {
        widget->setFixedWidth(QFontMetrics(QApplication::font()).horizontalAdvance(text) + extra);
    });
}

QLabel* makeLabel(const char* role, const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    return label;
}

QLabel* makeHeading(const QString& text) {
    QLabel* label = makeLabel("heading", text.toUpper());
    setRelativeFont(label, 0.85);
    return label;
}

QPushButton* makeButton(const char* objectName, const char* role, const QString& text,
                        const QString& toolTip) {
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    button->setProperty("role", role);
    button->setToolTip(toolTipText(toolTip));
    button->setAutoDefault(false);
    return button;
}

namespace {

QString toolTipOf(const QAction& action) {
    return toolTipText(
        QString("%1 (%2)").arg(action.toolTip(), action.shortcut().toString(QKeySequence::NativeText)));
}

} // namespace

QCheckBox* makeCheckBox(QAction* action) {
    auto* box = new QCheckBox(action->iconText());
    box->setObjectName(action->objectName());
    box->setToolTip(toolTipOf(*action));
    box->setFocusPolicy(Qt::TabFocus);
    box->setChecked(action->isChecked());
    QObject::connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
    QObject::connect(action, &QAction::enabledChanged, box, &QWidget::setEnabled);
    QObject::connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    return box;
}

QPushButton* makeButton(QAction* action, const char* role) {
    QPushButton* button = makeButton(qPrintable(action->objectName()), role, {}, {});
    const auto mirror = [button, action] {
        button->setText(action->iconText());
        button->setEnabled(action->isEnabled());
        // Showing a button that has no parent yet would make it a window.
        if (button->parentWidget() || !action->isVisible()) {
            button->setVisible(action->isVisible());
        }
        button->setToolTip(toolTipOf(*action));
    };
    // A button that is disabled while it has the focus would pass it on to whatever comes next.
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(action, &QAction::changed, button, mirror);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    mirror();
    return button;
}

QLabel* makeVerdict(const char* objectName) {
    QLabel* label = makeLabel("");
    label->setObjectName(objectName);
    label->setWordWrap(true);
    label->setMinimumHeight(2 * label->fontMetrics().lineSpacing() + 2);
    return label;
}

QString stressed(const QString& answer, const QString& rest) {
    return QString("<b>%1</b> %2").arg(answer.toHtmlEscaped(), rest.toHtmlEscaped());
}

QSlider* makeSmoothingSlider(const char* objectName, double first) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(objectName);
    slider->setAccessibleName(QObject::tr("Smoothing"));
    slider->setToolTip(QObject::tr("How much the loss is averaged. The faint line is the raw loss."));
    slider->setRange(0, 100);
    slider->setValue(qRound(100 * first));
    slider->setFixedWidth(70);
    return slider;
}

QFrame* makeFrame(const char* role) {
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    return frame;
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    return font;
}

QIcon swatch(const QColor& color) {
    QPixmap dot(48, 48);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(dot.rect().adjusted(8, 8, -8, -8));
    painter.end();
    QIcon icon(dot);
    icon.addPixmap(dot, QIcon::Selected);
    return icon;
}

QBoxLayout* makeBox(QBoxLayout::Direction direction, QMargins margins, int spacing, QWidget* parent) {
    auto* box = new QBoxLayout(direction, parent);
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    return box;
}

QBoxLayout* makeButtonRow(const QList<QPushButton*>& buttons) {
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 8);
    row->addStretch(1);
    for (QPushButton* button : buttons) {
        row->addWidget(button);
    }
    return row;
}

Scrubber::Scrubber(const QString& objectName, const QString& title, const QString& toolTip)
    : QSlider(Qt::Horizontal) {
    setObjectName(objectName);
    setAccessibleName(title);
    setToolTip(toolTipText(toolTip));
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
    constexpr int halfHandle = 5;
    setSliderDown(event->button() == Qt::LeftButton);
    setValue(QStyle::sliderValueFromPosition(minimum(), maximum(), event->pos().x() - halfHandle,
                                             width() - 2 * halfHandle));
    QSlider::mousePressEvent(event);
}

ChoiceBox::ChoiceBox(QWidget* parent) : QComboBox(parent) {
    class RoomyItems : public QStyledItemDelegate {
    public:
        using QStyledItemDelegate::QStyledItemDelegate;
        QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
            return QStyledItemDelegate::sizeHint(option, index) + QSize(8, 8);
        }
    };
    setProperty("role", "field");
    setFocusPolicy(Qt::StrongFocus);
    setMaxVisibleItems(24);
    setItemDelegate(new RoomyItems(this));
}

void ChoiceBox::showPopup() {
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 24, 480));
    QComboBox::showPopup();
}

void ChoiceBox::paintEvent(QPaintEvent*) {
    QStylePainter painter(this);
    QStyleOptionComboBox look;
    initStyleOption(&look);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawComplexControl(QStyle::CC_ComboBox, look);
    const QRect room =
        style()->subControlRect(QStyle::CC_ComboBox, &look, QStyle::SC_ComboBoxEditField, this);
    look.currentText =
        fontMetrics().elidedText(look.currentText, Qt::ElideRight,
                                 room.width() - (look.currentIcon.isNull() ? 0 : iconSize().width() + 4));
    painter.drawControl(QStyle::CE_ComboBoxLabel, look);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(isEnabled() ? colors().muted : colors().border, 1.5, Qt::SolidLine, Qt::RoundCap,
                        Qt::RoundJoin));
    const QPointF tip(width() - 12, height() / 2.0 + 2);
    painter.drawPolyline(QPolygonF{tip + QPointF(-3.5, -3.5), tip, tip + QPointF(3.5, -3.5)});
}

void ChoiceBox::wheelEvent(QWheelEvent* event) { event->ignore(); }

} // namespace lrlab::ui
