#pragma once

#include "ui/lab/lab.h"

#include <QAbstractListModel>

namespace lrlab::ui {

/// The lab's runs, newest first. A run is checked while it is shown in the plots.
class RunModel : public QAbstractListModel {
public:
    enum Role : std::uint16_t {
        SetupRole = Qt::UserRole,
        ResultRole,
        WentWrongRole,
        PinnedRole,
        OnScreenRole
    };

    explicit RunModel(Lab& lab, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    void follow();

    Lab& lab_;
    std::vector<int> numbers_;
    /// What each card showed when it was last announced.
    QList<QVariantList> shown_;
};

/// Renames the run for `Qt::EditRole`, and shows or hides it for `Qt::CheckStateRole`.
bool editThroughView(Lab& lab, int number, const QVariant& value, int role);

} // namespace lrlab::ui
