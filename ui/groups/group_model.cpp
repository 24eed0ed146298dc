#include "ui/groups/group_model.h"

#include "core/base/input_error.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

GroupModel::GroupModel(Document& document, QObject* parent)
    : QAbstractItemModel(parent), document_(document), plan_(document.sharedPlan()),
      tree_(groupTree(*plan_)) {
    connect(&document, &Document::changed, this, &GroupModel::follow);
}

void GroupModel::follow() {
    if (plan_ == document_.sharedPlan()) {
        return;
    }
    if (std::vector<GroupNode> tree = groupTree(document_.plan()); tree != tree_) {
        beginResetModel();
        plan_ = document_.sharedPlan();
        tree_ = std::move(tree);
        endResetModel();
    } else {
        plan_ = document_.sharedPlan();
        emit dataChanged(index(0, 0), index(rowCount() - 1, groupColumnCount - 1));
    }
}

QModelIndex GroupModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    const auto place = static_cast<std::size_t>(row);
    return createIndex(row, column, parent.isValid() ? node(parent).children[place] : place);
}

QModelIndex GroupModel::parent(const QModelIndex& child) const {
    const auto parent = child.isValid() ? node(child).parent : std::nullopt;
    return parent ? createIndex(tree_[*parent].row, 0, *parent) : QModelIndex();
}

int GroupModel::rowCount(const QModelIndex& parent) const {
    if (parent.column() > 0) {
        return 0;
    }
    return static_cast<int>(parent.isValid() ? node(parent).children.size() : plan_->groups.size());
}

QVariant GroupModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= groupColumnCount) {
        return {};
    }
    const auto column = static_cast<GroupColumn>(section);
    if (role == Qt::DisplayRole) {
        return qt(columnTitle(column));
    }
    return role == Qt::ToolTipRole ? toolTipText(qt(columnHelp(column))) : QVariant();
}

GroupCell GroupModel::cell(const QModelIndex& index) const {
    const GroupNode& row = node(index);
    const GroupColumn column = columnOf(index);
    GroupCell cell = row.parent ? GroupCell{column == GroupColumn::Name ? row.name : ""}
                                : groupCell(*plan_, row.group, column);
    if (!row.parameters.empty() && column == GroupColumn::Layers) {
        cell.text = row.contents;
    } else if (!row.parameters.empty() && column == GroupColumn::Size) {
        cell.text = grouped(static_cast<std::int64_t>(std::min(row.size, limits::wholeNumber)));
        // The column has room for six digits.
        if (const double size = roundToDigits(row.size, 3); row.size >= 1e6) {
            cell.note = cell.text + " weights";
            cell.text = size < 1e9 ? brief(size / 1e6) + " M" : brief(size / 1e9) + " B";
        }
    }
    return cell;
}

QVariant GroupModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const GroupColumn column = columnOf(index);
    const bool isGroup = !node(index).parent;
    const std::size_t group = node(index).group;
    switch (role) {
    case Qt::DisplayRole: return qt(cell(index).text);
    case Qt::EditRole: return qt(cell(index).editText);
    case Qt::ToolTipRole: {
        const GroupCell shown = cell(index);
        const char* help = !isGroup ? "Drag it to another group."
                                    : (shown.source == Source::Lacking ? "" : columnHelp(column));
        QStringList lines{qt(shown.text).left(400), qt(shown.note), qt(help)};
        lines.removeAll("—");
        lines.removeAll("");
        return toolTipText(lines.join('\n'));
    }
    case Qt::CheckStateRole: {
        const bool frozen = !plan_->project.groups.empty() && plan_->project.groups[group].frozen;
        return isGroup && column == GroupColumn::Frozen ? QVariant(frozen ? Qt::Checked : Qt::Unchecked)
                                                        : QVariant();
    }
    case Qt::ForegroundRole: {
        const Source source = cell(index).source;
        const bool idle = plan_->groups[group].thawsAt == never && isSetting(index);
        const bool detail = column == GroupColumn::Size || (!isGroup && column != GroupColumn::Name);
        return source == Source::Inherited || source == Source::Lacking || idle || detail ? colors().muted
                                                                                          : colors().text;
    }
    case ChoicesRole: {
        QStringList choices;
        std::ranges::transform(columnChoices(column), std::back_inserter(choices), qt);
        return choices;
    }
    case OverridesRole: return cell(index).source == Source::Own;
    default: return {};
    }
}

Qt::ItemFlags GroupModel::flags(const QModelIndex& index) const {
    const Qt::ItemFlags base = QAbstractItemModel::flags(index);
    if (!index.isValid() || node(index).parent || columnOf(index) == GroupColumn::Size ||
        cell(index).source == Source::Lacking) {
        return base;
    }
    return base | Qt::ItemIsEditable |
           (columnOf(index) == GroupColumn::Frozen ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool GroupModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const GroupColumn column = columnOf(index);
    const bool checks = role == Qt::CheckStateRole && column == GroupColumn::Frozen;
    if (!flags(index).testFlag(Qt::ItemIsEditable) || (role != Qt::EditRole && !checks)) {
        return false;
    }
    const std::size_t group = node(index).group;
    const bool toAll = isSetting(index) && std::ranges::binary_search(document_.selectedGroups(), group);
    const GroupIndices groups = toAll ? document_.selectedGroups() : GroupIndices{group};
    const QString title = qt(columnTitle(column));
    try {
        document_.edit(column == GroupColumn::Name ? tr("Rename Group") : tr("Change %1").arg(title),
                       checks ? withFrozen(*plan_, groups, value.toInt() == Qt::Checked)
                              : withCellText(*plan_, groups, column, value.toString().toStdString()));
        return true;
    } catch (const InputError& error) {
        const QString problem = qt(error.problem());
        const bool named = problem.contains("group \"") || groups.size() > 1;
        emit refused(title + (named ? QString() : tr(" of group “%1”").arg(qt(plan_->groups[group].name))) +
                     ": " + problem);
        return false;
    }
}

} // namespace lrlab::ui
