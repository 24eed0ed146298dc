#include "ui/groups/group_view.h"

#include "ui/base/qt_text.h"
#include "ui/groups/cell_delegate.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <set>

namespace lrlab::ui {
namespace {

/// Groups open by themselves when the table then has no more rows than this.
constexpr int fewRows = 6;
constexpr int cellMargins = 17;

constexpr int section(GroupColumn column) { return static_cast<int>(column); }

} // namespace

GroupView::GroupView(Document& document, QWidget* parent)
    : QTreeView(parent), document_(document), model_(new GroupModel(document, this)) {
    setObjectName("groups");
    setAccessibleName(tr("Layer groups"));
    setModel(model_);
    setItemDelegate(new CellDelegate(this));
    setSelectionMode(ExtendedSelection);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setIndentation(16);
    header()->setSectionsMovable(false);
    header()->setStretchLastSection(false);
    using enum GroupColumn;
    for (const auto& [column, sample] : {std::pair(Size, "000,000"),
                                         {Depth, "Depth"},
                                         {Curve, "Shared"},
                                         {Scale, "Rate ×"},
                                         {Peak, "0.00e-0"},
                                         {Momentum, "Momentum"},
                                         {Beta2, "0.999"},
                                         {Decay, "0–0.01"},
                                         {Frozen, "___to 30%"}}) {
        header()->resizeSection(section(column), fontMetrics().horizontalAdvance(sample) + cellMargins);
    }

    connect(model_, &GroupModel::modelAboutToBeReset, this,
            [this] { scrolledTo_ = verticalScrollBar()->value(); });
    connect(model_, &GroupModel::modelReset, this, &GroupView::restoreRows);
    connect(&document, &Document::changed, this, &GroupView::followDocument);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &GroupView::tellDocument);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, &GroupView::tellDocument,
            Qt::QueuedConnection);
    for (const bool open : {true, false}) {
        connect(this, open ? &QTreeView::expanded : &QTreeView::collapsed, this,
                [this, open](const QModelIndex& index) {
                    if (!following_) {
                        opened_[index.parent().isValid() ? QString() : index.data().toString()] = open;
                        emit rowsShownChanged();
                    }
                });
    }
    restoreRows();
    followDocument();
}

void GroupView::restoreRows() {
    const QScopedValueRollback following(following_, true);
    const auto hasLayers = [&](const QModelIndex& group) {
        return model_->node(group).contents.find(',') != std::string::npos;
    };
    int rowsIfOpen = 0;
    for (int row = 0; row < model_->rowCount(); ++row) {
        const QModelIndex group = model_->index(row, 0);
        rowsIfOpen += 1 + (hasLayers(group) ? model_->rowCount(group) : 0);
    }
    for (int row = 0; row < model_->rowCount(); ++row) {
        const QModelIndex group = model_->index(row, 0);
        const auto known = opened_.find(group.data().toString());
        setExpanded(group, known != opened_.end() ? known->second
                                                  : hasLayers(group) && rowsIfOpen <= fewRows && !cramped_);
    }
    fitColumns();
    doItemsLayout();
    verticalScrollBar()->setValue(scrolledTo_);
    emit rowsShownChanged();
}

GroupIndices GroupView::groupsOfSelection() const {
    std::set<std::size_t> groups;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            groups.insert(model_->node(model_->index(row, 0, range.parent())).group);
        }
    }
    return {groups.begin(), groups.end()};
}

void GroupView::tellDocument() {
    const GroupIndices groups = groupsOfSelection();
    if (!following_ && !groups.empty()) {
        document_.selectGroups(groups, currentIndex().isValid() ? model_->node(currentIndex()).group
                                                                : groups.front());
    }
}

void GroupView::followDocument() {
    const bool anyBeta2 = std::ranges::any_of(document_.project().groups, [](const Group& group) {
        return group.curves[Channel::Beta2].has_value();
    });
    for (const auto& [column, used] :
         {std::pair(GroupColumn::Beta2, anyBeta2), {GroupColumn::Depth, hasDepths(document_.project())}}) {
        if (isColumnHidden(section(column)) == used) {
            setColumnHidden(section(column), !used);
            fitColumns();
        }
    }
    QString longest;
    for (const GroupPlan& group : document_.plan().groups) {
        const QString text = qt(optimizersText(group.stages));
        longest = text.size() > longest.size() ? text : longest;
    }
    if (std::exchange(longestOptimizer_, longest) != longest) {
        fitColumns();
    }
    if (groupsOfSelection() == document_.selectedGroups()) {
        return;
    }
    const QScopedValueRollback following(following_, true);
    QItemSelection wanted;
    for (const std::size_t group : document_.selectedGroups()) {
        wanted.select(model_->index(static_cast<int>(group), 0),
                      model_->index(static_cast<int>(group), groupColumnCount - 1));
    }
    selectionModel()->select(wanted, QItemSelectionModel::ClearAndSelect);
    selectionModel()->setCurrentIndex(model_->index(static_cast<int>(document_.selectedGroup()), 0),
                                      QItemSelectionModel::NoUpdate);
}

Strings GroupView::selectedParameters() const {
    Strings parameters;
    for (QModelIndex row = model_->index(0, 0); row.isValid(); row = indexBelow(row)) {
        for (const std::string& name :
             selectionModel()->isSelected(row) ? model_->node(row).parameters : Strings()) {
            if (std::ranges::count(parameters, name) == 0) {
                parameters.push_back(name);
            }
        }
    }
    return parameters;
}

bool GroupView::selectsLayers() const {
    return std::ranges::any_of(selectionModel()->selection(),
                               [](const QItemSelectionRange& range) { return range.parent().isValid(); });
}

int GroupView::rowsShown() const {
    int rows = 0;
    for (QModelIndex row = model_->index(0, 0); row.isValid(); row = indexBelow(row)) {
        ++rows;
    }
    return rows;
}

QItemSelectionModel::SelectionFlags GroupView::selectionCommand(const QModelIndex& index,
                                                                const QEvent* event) const {
    // A click on a setting of a selected group is the start of editing it for all of them.
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    if (mouse && mouse->modifiers() == Qt::NoModifier && isSetting(index) &&
        selectionModel()->isSelected(index)) {
        return QItemSelectionModel::NoUpdate;
    }
    return QTreeView::selectionCommand(index, event);
}

void GroupView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    if (selectionModel()->isSelected(index)) {
        painter->fillRect(QRect(0, option.rect.top(), viewport()->width(), option.rect.height()),
                          blend(colors().surface, colors().accent, 0.12));
    }
    QTreeView::drawRow(painter, option, index);
}

void GroupView::drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const {
    if (!model_->hasChildren(index)) {
        return;
    }
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(colors().muted, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->translate(rect.right() - 6, rect.center().y() + 1);
    painter->rotate(isExpanded(index) ? 90 : 0);
    painter->drawPolyline(QPolygonF{QPointF(-1.5, -3.5), QPointF(2, 0), QPointF(-1.5, 3.5)});
    painter->restore();
}

void GroupView::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    // An entry that changed the rows has closed its editor already.
    if (state() == EditingState) {
        QTreeView::closeEditor(editor, hint);
    }
}

void GroupView::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    if (const bool cramped = window()->height() < 800; std::exchange(cramped_, cramped) != cramped) {
        scrolledTo_ = verticalScrollBar()->value();
        restoreRows();
    }
    fitColumns();
}

void GroupView::fitColumns() {
    const int name = section(GroupColumn::Name);
    const int layers = section(GroupColumn::Layers);
    const int optimizer = section(GroupColumn::Optimizer);
    const int least = fontMetrics().horizontalAdvance("Optimizer_") + cellMargins;
    const int spare = viewport()->width() - header()->length() + header()->sectionSize(name) +
                      header()->sectionSize(layers) + header()->sectionSize(optimizer) - least;
    const int room = std::max(spare, fontMetrics().horizontalAdvance("___matrices_fc1, fc2"));
    int longest = 0;
    const int widest = fontMetrics().horizontalAdvance(longestOptimizer_) + cellMargins;
    for (const GroupPlan& group : document_.plan().groups) {
        longest = std::max(longest, fontMetrics().horizontalAdvance(qt(group.name)));
    }
    // The layers give way to whole names, but not to room to spare.
    const int roomy = std::min(room - fontMetrics().horizontalAdvance("__Layers_"),
                               fontMetrics().horizontalAdvance("__conv1 matrices") + 2 * indentation());
    const int needed = std::min(room - header()->minimumSectionSize(), longest + 2 * indentation());
    header()->resizeSection(name, std::max(roomy, needed));
    // A long optimizer's name has what the layers can do without.
    const int left = room - header()->sectionSize(name);
    const int lent =
        std::max(0, std::min(widest - least, left - fontMetrics().horizontalAdvance("_conv1, fc1_")));
    header()->resizeSection(optimizer, least + lent);
    header()->resizeSection(layers, left - lent);
}

} // namespace lrlab::ui
