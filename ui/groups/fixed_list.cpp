#include "ui/groups/fixed_list.h"

#include "ui/base/qt_text.h"

#include <QHeaderView>

namespace lrlab::ui {

FixedList::FixedList(const Document& document, QWidget* parent) : QTreeWidget(parent), document_(document) {
    setObjectName("fixed");
    setAccessibleName(tr("Parameters that are left alone"));
    setToolTip(
        tr("The script has turned their gradients off, so they belong to no group and are never changed"));
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    hide();
    connect(&document, &Document::changed, this, &FixedList::follow);
    connect(this, &QTreeWidget::expanded, this, &FixedList::fit);
    connect(this, &QTreeWidget::collapsed, this, &FixedList::fit);
}

void FixedList::follow() {
    const std::vector<TensorInfo>& fixed = document_.plan().taskInfo.model.fixed;
    if (fixed == shown_) {
        return;
    }
    shown_ = fixed;
    clear();
    const auto weights = static_cast<std::int64_t>(std::min(parameterCount(fixed), limits::wholeNumber));
    auto* all = new QTreeWidgetItem(
        this, {tr("Left alone, with requires_grad off"),
               qt(cat(counted(std::ssize(fixed), "parameter"), ", ", counted(weights, "weight")))});
    for (const TensorInfo& parameter : fixed) {
        all->addChild(new QTreeWidgetItem({qt(parameter.name), qt(shapeText(parameter.shape))}));
    }
    setVisible(!fixed.empty());
    fit();
}

void FixedList::fit() {
    constexpr int mostRowsInView = 6;
    const QTreeWidgetItem* all = topLevelItem(0);
    setFixedHeight(
        std::min(mostRowsInView, 1 + (all->isExpanded() ? all->childCount() : 0)) * sizeHintForRow(0) + 2);
    emit heightChanged();
}

} // namespace lrlab::ui
