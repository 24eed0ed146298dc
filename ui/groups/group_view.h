#pragma once

#include "ui/groups/group_model.h"

#include <QTreeView>

namespace lrlab::ui {

/// The group table. Its selection is the document's, and it keeps its place when the groups change.
class GroupView : public QTreeView {
    Q_OBJECT
public:
    explicit GroupView(Document& document, QWidget* parent = nullptr);

    GroupModel& groups() const { return *model_; }
    /// Those under the selected rows, in the table's order.
    Strings selectedParameters() const;
    /// True when a layer or a parameter is selected, and not only groups.
    bool selectsLayers() const;
    int rowsShown() const;

signals:
    void rowsShownChanged();

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                         const QEvent* event) const override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const override;
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void restoreRows();
    void followDocument();
    void tellDocument();
    void fitColumns();
    GroupIndices groupsOfSelection() const;

    Document& document_;
    GroupModel* model_;
    /// Whether the user last opened or closed a group, by its name.
    std::map<QString, bool> opened_;
    int scrolledTo_ = 0;
    bool following_ = false;
    /// The window is so low that the plots need the room more than the layers do.
    QString longestOptimizer_;
    bool cramped_ = false;
};

} // namespace lrlab::ui
