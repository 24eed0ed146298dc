#pragma once

#include "ui/document/document.h"
#include "ui/document/group_cells.h"
#include "ui/groups/group_tree.h"

#include <QAbstractItemModel>

namespace lrlab::ui {

/// The document's groups, with their layers and parameters under them. Each accepted cell is one undo step,
/// and a setting of a selected group goes to all that are selected.
class GroupModel : public QAbstractItemModel {
    Q_OBJECT
public:
    enum Role : std::uint16_t {
        /// The texts that a cell can be set to, for cells that offer a choice.
        ChoicesRole = Qt::UserRole,
        /// True for a cell in which the group overrides the project.
        OverridesRole
    };

    explicit GroupModel(Document& document, QObject* parent = nullptr);

    const GroupNode& node(const QModelIndex& index) const { return tree_[index.internalId()]; }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return groupColumnCount; }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void refused(const QString& message);

private:
    void follow();
    GroupCell cell(const QModelIndex& index) const;

    Document& document_;
    /// Held, so that the rows change only between the signals that announce it.
    PlanPtr plan_;
    std::vector<GroupNode> tree_;
};

inline GroupColumn columnOf(const QModelIndex& index) { return static_cast<GroupColumn>(index.column()); }

/// True for the cells of a group that say how it is trained.
inline bool isSetting(const QModelIndex& index) {
    return index.isValid() && !index.parent().isValid() && columnOf(index) > GroupColumn::Size;
}

} // namespace lrlab::ui
