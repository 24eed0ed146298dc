#include "ui/panels/design_panel.h"

#include "ui/panels/design_rows.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

DesignPanel::DesignPanel(Document& document, QWidget* parent)
    : QScrollArea(parent), document_(document), form_(new Form(QBoxLayout::TopToBottom)) {
    QPushButton* more = makeButton("moreSettings", "link", tr("More settings"),
                                   tr("Seed, accumulation, clipping, optimizer options and the rest"));
    connect(more, &QPushButton::clicked, this, [this, more] {
        everything_ = !everything_;
        more->setText(everything_ ? tr("Fewer settings") : tr("More settings"));
        refresh();
    });
    auto* content = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 2, 10, 10}, 10, content);
    column->addWidget(form_);
    column->addWidget(more, 0, Qt::AlignLeft);
    column->addStretch(1);
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance("Validate every Mirror the rate") + 76);

    connect(&document, &Document::changed, this, &DesignPanel::refresh);
    refresh();
}

void DesignPanel::refresh() { form_->setRows(designRows(document_, everything_)); }

} // namespace lrlab::ui
