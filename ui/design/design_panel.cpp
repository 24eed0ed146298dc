#include "ui/design/design_panel.h"

#include "ui/design/design_rows.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

DesignPanel::DesignPanel(Document& document, TaskSetup& setup, QWidget* parent)
    : QScrollArea(parent), document_(document), setup_(setup), form_(new Form(QBoxLayout::TopToBottom)) {
    auto* content = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 2, 10, 10}, 10, content);
    column->addWidget(form_);
    column->addStretch(1);
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(&document, &Document::changed, this, &DesignPanel::refresh);
    connect(&setup, &TaskSetup::becameReady, this, &DesignPanel::refresh);
    refresh();
}

void DesignPanel::refresh() {
    RowList list(document_, this, everything_);
    const auto toggleEverything = [this] {
        everything_ = !everything_;
        refresh();
    };
    list.add(
        {.id = "task:heading",
         .type = FormRow::Type::Heading,
         .label = tr("TASK"),
         .links = {{"moreSettings", everything_ ? tr("Fewer settings") : tr("More settings"),
                    tr("Seed, accumulation, clipping, starting weights and the rest"), toggleEverything}}});
    addTaskRows(list, setup_);
    addOptimizerRows(list, optimizerOptions_, [this] {
        optimizerOptions_ = !optimizerOptions_;
        refresh();
    });
    for (const Channel channel : {Channel::Lr, Channel::Momentum, Channel::WeightDecay, Channel::Beta2}) {
        addCurveRows(list, channel);
    }
    form_->setRows(list.rows());
}

} // namespace lrlab::ui
