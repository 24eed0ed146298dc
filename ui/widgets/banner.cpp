#include "ui/widgets/banner.h"

#include "ui/widgets/basics.h"

#include <QEvent>

namespace lrlab::ui {

Banner::Banner(QWidget& window)
    : QFrame(&window), label_(makeLabel("")), accept_(makeButton("acceptOffer", "offer", {}, {})) {
    setObjectName("banner");
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1);
    QPushButton* dismiss = makeButton("dismiss", "link", tr("Dismiss"), tr("Hides this message"));
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    // A button that is hidden while it has the focus would pass it on to a handle of the plot.
    accept_->setFocusPolicy(Qt::TabFocus);
    dismiss->setFocusPolicy(Qt::TabFocus);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {12, 1, 4, 1}, 8, this);
    row->addWidget(label_, 1);
    row->addWidget(accept_);
    row->addWidget(dismiss);
    connect(accept_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(take_, {})();
    });
    window.installEventFilter(this);
    hide();
}

bool Banner::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        place();
    }
    return false;
}

void Banner::place() {
    constexpr int margin = 2;
    ensurePolished();
    layout()->invalidate();
    const int width = parentWidget()->width() - 2 * margin;
    const int height = std::min(heightForWidth(width), parentWidget()->height() / 2);
    setGeometry(margin, parentWidget()->height() - height - margin, width, height);
    raise();
}

void Banner::present(const char* role, const QString& text) {
    setStyleProperty(this, "role", role);
    label_->setText(text);
    take_ = {};
    accept_->hide();
    show();
    place();
}

void Banner::showOffer(const QString& text, const QString& button, std::function<void()> take) {
    showNotice(text);
    addOffer(button, std::move(take));
}

void Banner::addOffer(const QString& button, std::function<void()> take) {
    take_ = std::move(take);
    accept_->setText(button);
    accept_->show();
    place();
}

void Banner::clearRemark() {
    if (!take_ || property("role") == "error") {
        hide();
    }
}

void Banner::clearError() {
    if (property("role") == "error") {
        hide();
    }
}

QString Banner::text() const { return isHidden() ? QString() : label_->text(); }

} // namespace lrlab::ui
