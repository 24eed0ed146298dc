#pragma once

#include "ui/lab/lab.h"

#include <QAbstractTableModel>
#include <QColor>

namespace lrlab::ui {

/// A row of results for each of the lab's runs, newest first. A run is checked while it is shown in the
/// plots.
class ResultModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t {
        Number,
        Name,
        ValidationLoss,
        Accuracy,
        RootMeanSquare,
        MeanAbsolute,
        Explained,
        TrainingLoss,
        Peak,
        Steps,
        Seconds,
        Seeds,
        ColumnCount
    };
    /// A number, or a text for the name. A missing result sorts as the worst.
    static constexpr int sortRole = Qt::UserRole;

    explicit ResultModel(Lab& lab, QObject* parent = nullptr) : QAbstractTableModel(parent), lab_(lab) {}

    /// Reads the lab again. Until then the model stays as it is.
    void refresh();
    /// False for a column of measures that no run has.
    bool isUsed(Column column) const;
    int numberAt(int row) const { return rows_.at(static_cast<std::size_t>(row)).number; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    struct Cell {
        QString text;
        QVariant order;
        bool operator==(const Cell&) const = default;
    };
    struct Row {
        int number = 0;
        QColor color;
        bool visible = false;
        bool wentWrong = false;
        std::array<Cell, ColumnCount> cells;
        bool operator==(const Row&) const = default;
    };

    Row rowOf(const RunEntry& entry) const;

    Lab& lab_;
    std::vector<Row> rows_;
};

} // namespace lrlab::ui
