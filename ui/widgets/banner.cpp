#include "ui/widgets/banner.h"

#include "ui/widgets/basics.h"

namespace lrlab::ui {

Banner::Banner(QWidget* parent)
    : QFrame(parent), label_(makeLabel("")), accept_(makeButton("acceptOffer", "primary", {}, {})) {
    setObjectName("banner");
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1);
    QPushButton* dismiss = makeButton("dismiss", "link", tr("Dismiss"), tr("Hides this message"));
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    // A button that is hidden while it has the focus would pass it on to a handle of the plot.
    accept_->setFocusPolicy(Qt::TabFocus);
    dismiss->setFocusPolicy(Qt::TabFocus);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {12, 6, 6, 6}, 8, this);
    row->addWidget(label_, 1);
    row->addWidget(accept_);
    row->addWidget(dismiss);
    connect(accept_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(take_, {})();
    });
    hide();
}

void Banner::present(const char* role, const QString& text) {
    setStyleProperty(this, "role", role);
    label_->setText(text);
    take_ = {};
    accept_->hide();
    show();
}

void Banner::showOffer(const QString& text, const QString& button, std::function<void()> take) {
    showNotice(text);
    addOffer(button, std::move(take));
}

void Banner::addOffer(const QString& button, std::function<void()> take) {
    take_ = std::move(take);
    accept_->setText(button);
    accept_->show();
}

void Banner::clearOffer() {
    if (take_) {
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
