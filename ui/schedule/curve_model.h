#pragma once

#include "ui/schedule/curve_commands.h"

#include <QAbstractTableModel>

namespace lrlab::ui {

/// A row for each value of a `list` curve, or for each point of a `points` curve.
class CurveModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t { At, Value, Shape };

    CurveModel(const CurveCommands& commands, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

    // These throw an InputError for a change that the curve does not allow.
    void duplicate(int row);
    /// `rows` is sorted.
    void remove(const std::vector<int>& rows);
    /// A list grows to take all the values.
    void paste(int row, const QString& text);

signals:
    void refused(const QString& why);
    /// The curve is no longer of its kind.
    void lost();

private:
    void refresh();
    bool hasPoints() const { return spec_.find("points") != nullptr; }
    template <class Change> void change(const QString& label, const Change& change);

    CurveCommands commands_;
    Spec spec_;
    Step every_ = 1;
};

} // namespace lrlab::ui
