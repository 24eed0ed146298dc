#pragma once

#include "ui/document/document.h"

#include <QAbstractTableModel>

namespace lrlab::ui {

/// The document's groups as a table. Each accepted cell is one undo step.
class GroupModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t {
        Name,
        Layers,
        Size,
        Optimizer,
        Curve,
        Scale,
        Peak,
        Decay,
        Frozen,
        ColumnCount
    };
    /// The texts that a cell can be set to, for cells that offer a choice.
    static constexpr int choicesRole = Qt::UserRole;

    explicit GroupModel(Document& document, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void refused(const QString& message);

private:
    void follow();
    std::string text(std::size_t row, Column column, bool forEditing) const;
    bool inherits(std::size_t row, Column column) const;
    Project edited(std::size_t row, Column column, const std::string& text) const;

    Document& document_;
    /// Held, so that the rows change only between the signals that announce it.
    PlanPtr plan_;
};

} // namespace lrlab::ui
