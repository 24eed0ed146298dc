#include "ui/models/group_model.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/group_edits.h"
#include "core/project/grouping.h"
#include "core/schema/field_text.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

struct ColumnText {
    const char* title;
    const char* help;
};

constexpr std::array<ColumnText, GroupModel::ColumnCount> columns{{
    {"Group", "Select a group to put its curves under the handles."},
    {"Layers",
     "Patterns of parameter names, such as fc1.*, fc2.*. The first group that fits takes a parameter."},
    {"Size", "How many weights the group holds."},
    {"Optimizer", "The project's optimizer, or one for this group alone."},
    {"Curve", "Whether the group follows the shared rate curve or has its own."},
    {"Rate ×", "Multiplies the group's whole rate curve."},
    {"Peak", "The group's highest rate."},
    {"Decay", "The group's weight decay. Clear the cell to follow the project's."},
    {"Frozen", "A frozen group gets no update and no decay."},
}};

constexpr const char* shared = "Shared";
constexpr const char* own = "Own";

QStringList choices(GroupModel::Column column) {
    if (column == GroupModel::Curve) {
        return {shared, own};
    }
    QStringList labels;
    if (column == GroupModel::Optimizer) {
        labels << shared;
        for (const Kind* kind : optimizerKinds()) {
            labels << qt(kind->label);
        }
    }
    return labels;
}

/// The layers by name, or the parameters where the group has only part of a layer.
std::string membersText(const Plan& plan, const GroupPlan& group) {
    Strings names;
    for (const std::string& layer : layersOf(group.parameters)) {
        const auto inLayer = [&](const TensorInfo& parameter) {
            return parameter.name.starts_with(layer + ".");
        };
        if (std::ranges::count_if(group.parameters, inLayer) ==
            std::ranges::count_if(plan.taskInfo.model.parameters, inLayer)) {
            names.push_back(layer);
            continue;
        }
        for (const TensorInfo& parameter : group.parameters) {
            if (inLayer(parameter)) {
                names.push_back(parameter.name);
            }
        }
    }
    return join(names, ", ");
}

/// The cell shows layers by name, so people type them that way: `fc1` stands for `fc1.*`.
Strings typedPatterns(const Plan& plan, const std::string& text) {
    const auto& parameters = plan.taskInfo.model.parameters;
    Strings patterns = split(text, ",");
    for (std::string& pattern : patterns) {
        const bool isLayer = std::ranges::any_of(
            parameters, [&](const TensorInfo& one) { return one.name.starts_with(pattern + "."); });
        pattern += isLayer ? ".*" : "";
    }
    return patterns;
}

std::string decayText(const PlannedCurve* decay) {
    if (!decay) {
        return {};
    }
    return isConstant(decay->spec) ? brief(decay->curve.at(0), 12) : decay->spec.kind().label;
}

} // namespace

GroupModel::GroupModel(Document& document, QObject* parent)
    : QAbstractTableModel(parent), document_(document), plan_(document.sharedPlan()) {
    connect(&document, &Document::changed, this, &GroupModel::follow);
}

void GroupModel::follow() {
    if (document_.plan().groups.size() != plan_->groups.size()) {
        beginResetModel();
        plan_ = document_.sharedPlan();
        endResetModel();
    } else if (plan_ != document_.sharedPlan()) {
        plan_ = document_.sharedPlan();
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int GroupModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(plan_->groups.size());
}

int GroupModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : ColumnCount; }

QVariant GroupModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return qt(columns[section].title);
    }
    return role == Qt::ToolTipRole ? toolTipText(qt(columns[section].help)) : QVariant();
}

std::string GroupModel::text(std::size_t row, Column column, bool forEditing) const {
    const GroupPlan& group = plan_->groups[row];
    double size = 0;
    switch (column) {
    case Name: return group.name;
    case Layers: return forEditing || !plan_->task ? join(group.match, ", ") : membersText(*plan_, group);
    case Size:
        for (const TensorInfo& parameter : group.parameters) {
            size += parameter.size();
        }
        return plan_->task ? grouped(static_cast<std::int64_t>(std::min(size, limits::wholeNumber))) : "";
    case Optimizer: return forEditing && inherits(row, column) ? shared : group.optimizer.kind().label;
    case Curve: return inherits(row, column) ? shared : own;
    case Scale: return brief(group.lrScale, forEditing ? 12 : 3);
    case Peak: return brief(plan_->peakRate(row), forEditing ? 12 : 3);
    case Decay: return decayText(plan_->curve(row, Channel::WeightDecay));
    default: return group.thawsAt > 0 && group.thawsAt != never ? "to " + grouped(group.thawsAt) : "";
    }
}

bool GroupModel::inherits(std::size_t row, Column column) const {
    const Group blank;
    const Group& group = plan_->project.groups.empty() ? blank : plan_->project.groups[row];
    return (column == Optimizer && !group.optimizer) || (column == Curve && !group.curves[Channel::Lr]) ||
           (column == Decay && !group.curves[Channel::WeightDecay]);
}

QVariant GroupModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto row = static_cast<std::size_t>(index.row());
    const auto column = static_cast<Column>(index.column());
    const Step thawsAt = plan_->groups[row].thawsAt;
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole: return qt(text(row, column, role == Qt::EditRole));
    case Qt::ToolTipRole:
        return toolTipText(qt(column == Layers ? text(row, column, false) + "\n" : "") +
                           qt(columns[column].help));
    case Qt::CheckStateRole:
        return column == Frozen ? QVariant(thawsAt > 0 ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::ForegroundRole:
        return inherits(row, column) || column == Size || (thawsAt == never && column != Name)
                   ? colors().muted
                   : colors().text;
    case choicesRole: return choices(column);
    default: return {};
    }
}

Qt::ItemFlags GroupModel::flags(const QModelIndex& index) const {
    const Qt::ItemFlags base = QAbstractTableModel::flags(index);
    if (!index.isValid() || index.column() == Size) {
        return base;
    }
    return base | (index.column() == Frozen ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
}

Project GroupModel::edited(std::size_t row, Column column, const std::string& text) const {
    Project project = withExplicitGroups(plan_->project);
    Group& group = project.groups[row];
    const Bounds notNegative = Bounds::atLeast(0);
    switch (column) {
    case Name: group.name = trim(text); break;
    case Layers: return withPatterns(*plan_, row, typedPatterns(*plan_, text));
    case Optimizer:
        group.optimizer.reset();
        for (const Kind* kind : optimizerKinds()) {
            group.optimizer = kind->label == text ? Spec(*kind) : group.optimizer;
        }
        break;
    case Curve: return withOwnRate(*plan_, row, text == own);
    case Scale: group.lrScale = typedNumber(text, notNegative); break;
    case Peak: return withGroupPeak(*plan_, row, typedNumber(text, notNegative));
    case Decay:
        group.curves[Channel::WeightDecay] =
            trim(text).empty() ? std::nullopt : std::optional(constantCurve(typedNumber(text, notNegative)));
        break;
    default: group.frozen = text == "true"; group.thaw.reset();
    }
    return project;
}

bool GroupModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const auto column = static_cast<Column>(index.column());
    if (!index.isValid() || column == Size ||
        role != (column == Frozen ? Qt::CheckStateRole : Qt::EditRole)) {
        return false;
    }
    if (value == data(index, role)) {
        return true;
    }
    const auto row = static_cast<std::size_t>(index.row());
    const QString text =
        column == Frozen ? QVariant(value.toInt() == Qt::Checked).toString() : value.toString();
    try {
        document_.edit(tr("Change Group"), edited(row, column, text.toStdString()));
        return true;
    } catch (const InputError& error) {
        const QString problem = qt(error.problem());
        const QString group =
            problem.contains("group \"") ? QString() : tr(" of group “%1”").arg(qt(plan_->groups[row].name));
        emit refused(qt(columns[column].title) + group + ": " + problem);
        return false;
    }
}

} // namespace lrlab::ui
