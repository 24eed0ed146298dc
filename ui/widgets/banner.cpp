#include "ui/widgets/banner.h"

#include "ui/widgets/basics.h"

namespace lrlab::ui {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(makeLabel("")) {
    setObjectName("banner");
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1);
    QPushButton* dismiss = makeButton("dismiss", "link", tr("Dismiss"), tr("Hides this message"));
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {12, 6, 6, 6}, 8, this);
    row->addWidget(label_, 1);
    row->addWidget(dismiss);
    hide();
}

void Banner::present(const char* role, const QString& text) {
    setStyleProperty(this, "role", role);
    label_->setText(text);
    show();
}

void Banner::clearError() {
    if (property("role") == "error") {
        hide();
    }
}

QString Banner::text() const { return isHidden() ? QString() : label_->text(); }

} // namespace lrlab::ui
