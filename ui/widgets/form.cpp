#include "ui/widgets/form.h"

#include "ui/widgets/basics.h"
#include "ui/widgets/row_widget.h"

namespace lrlab::ui {

Form::Form(QBoxLayout::Direction direction, QWidget* parent)
    : QWidget(parent), layout_(makeBox(direction, {}, direction == QBoxLayout::TopToBottom ? 5 : 14, this)) {}

void Form::setRows(const std::vector<FormRow>& rows) {
    QStringList order;
    for (const FormRow& row : rows) {
        order << row.id;
        RowWidget*& widget = widgets_[row.id];
        if (widget && widget->type() != row.type) {
            layout_->removeWidget(widget);
            order_.removeOne(row.id);
            std::exchange(widget, nullptr)->retire();
        }
        if (!widget) {
            widget = new RowWidget(row, layout_->direction() == QBoxLayout::TopToBottom, this);
        }
        widget->present(row);
    }
    if (order == order_) {
        return;
    }
    for (const QString& id : std::exchange(order_, order)) {
        layout_->removeWidget(widgets_[id]);
        if (!order.contains(id)) {
            widgets_.extract(id).mapped()->retire();
        }
    }
    QWidget* previous = nullptr;
    for (const QString& id : order_) {
        RowWidget* widget = widgets_[id];
        const bool across = layout_->direction() == QBoxLayout::LeftToRight;
        layout_->addWidget(widget, across ? std::ranges::find(rows, id, &FormRow::id)->stretch : 0);
        widget->show();
        for (QWidget* stop : widget->stops()) {
            if (previous) {
                setTabOrder(previous, stop);
            }
            previous = stop;
        }
    }
}

void Form::clearErrors() {
    for (const auto& [id, widget] : widgets_) {
        if (!widget->error().isEmpty()) {
            widget->revert();
        }
    }
}

QString Form::firstError() const {
    for (const QString& id : order_) {
        if (QString error = widgets_.at(id)->error(); !error.isEmpty()) {
            return error;
        }
    }
    return {};
}

} // namespace lrlab::ui
