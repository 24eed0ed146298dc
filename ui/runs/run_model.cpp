#include "ui/runs/run_model.h"

#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"

namespace lrlab::ui {

RunModel::RunModel(Lab& lab, QObject* parent) : QAbstractListModel(parent), lab_(lab) {
    connect(&lab, &Lab::runsChanged, this, &RunModel::follow);
    connect(&lab, &Lab::updated, this, &RunModel::follow);
    follow();
}

void RunModel::follow() {
    std::vector<int> numbers;
    std::ranges::transform(lab_.runs(), std::back_inserter(numbers), &RunEntry::number);
    // A selection or an open editor must not slip to another run.
    if (numbers != numbers_) {
        beginResetModel();
        numbers_ = std::move(numbers);
        endResetModel();
    }
    // Only the cards that changed, since this is called at every frame of a run.
    shown_.resize(rowCount());
    for (int row = 0; row < rowCount(); ++row) {
        QVariantList now;
        for (const int role :
             std::initializer_list<int>{Qt::DisplayRole, Qt::DecorationRole, Qt::CheckStateRole, SetupRole,
                                        ResultRole, PinnedRole, OnScreenRole}) {
            now << data(index(row), role);
        }
        if (std::exchange(shown_[row], now) != now) {
            emit dataChanged(index(row), index(row));
        }
    }
}

int RunModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(numbers_.size());
}

QVariant RunModel::data(const QModelIndex& index, int role) const {
    const auto row = static_cast<std::size_t>(index.row());
    if (row >= lab_.runs().size()) {
        return {};
    }
    const RunEntry& entry = lab_.runs()[row];
    const RunResult& result = *entry.settled().result;
    const QString inexact = qt(result.inexact);
    switch (role) {
    case Qt::DisplayRole: return QString("#%1  %2").arg(entry.number).arg(runTitle(entry));
    case Qt::EditRole: return entry.current ? scheduleTitle(*result.plan) : runTitle(entry);
    case Qt::DecorationRole: return runColor(lab_, entry);
    case Qt::CheckStateRole: return entry.visible ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return toolTipText(QStringList{
            runTitle(entry), setupText(entry),
            (result.failure ? qt(*result.failure) : resultText(result)) +
                (inexact.isEmpty() ? QString() : '\n' + tr("Inexact: %1.").arg(inexact)),
            entry.current
                ? tr("Each edit replaces this run. Pin keeps it.")
                : tr("Click the dot to show or hide it, double-click to rename it, right-click for more.")}
                               .join('\n'));
    case SetupRole:
        return (result.plan && lab_.runs().isOutdated(*result.plan) ? tr("older file · ") : QString()) +
               (inexact.isEmpty() ? QString() : tr("inexact · ")) + setupText(entry);
    case ResultRole: return resultText(entry);
    case PinnedRole: return entry.pinned;
    case OnScreenRole: return entry.number == lab_.runs().runOfDesign();
    case WentWrongRole: return wentWrong(result);
    default: return {};
    }
}

Qt::ItemFlags RunModel::flags(const QModelIndex& index) const {
    return QAbstractListModel::flags(index) |
           (index.isValid() ? Qt::ItemIsUserCheckable | Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool RunModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    return index.isValid() && value != data(index, role) &&
           editThroughView(lab_, numbers_.at(static_cast<std::size_t>(index.row())), value, role);
}

bool editThroughView(Lab& lab, int number, const QVariant& value, int role) {
    if (!lab.runs().entry(number) || (role != Qt::CheckStateRole && role != Qt::EditRole)) {
        return false;
    }
    lab.runs().editCard(number, [&](RunCard& card) {
        if (role == Qt::EditRole) {
            card.title = value.toString().simplified().toStdString();
        } else {
            card.visible = value.toInt() == Qt::Checked;
        }
    });
    return true;
}

} // namespace lrlab::ui
