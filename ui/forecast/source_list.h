#pragma once

#include "ui/lab/lab.h"

#include <QTreeWidget>

namespace lrlab::ui {

/// The runs that a forecast could learn from, each with a tick and how far off the fit is without it.
class SourceList : public QTreeWidget {
    Q_OBJECT
public:
    explicit SourceList(Lab& lab);

    void refresh();

private:
    void describe(QTreeWidgetItem& item, const RunEntry& entry) const;

    Lab& lab_;
    std::vector<int> numbers_;
};

} // namespace lrlab::ui
