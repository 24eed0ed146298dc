#pragma once

#include <QHeaderView>
#include <QTableView>

namespace lrlab::ui {

/// Gives a table of results lrlab's look.
inline void setUpTable(QTableView* table, const char* name, const QString& accessibleName) {
    table->setObjectName(name);
    table->setAccessibleName(accessibleName);
    table->setProperty("role", "plain");
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 10);
    table->horizontalHeader()->setHighlightSections(false);
}

} // namespace lrlab::ui
