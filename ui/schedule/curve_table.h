#pragma once

#include "ui/schedule/curve_commands.h"

#include <QDialog>

class QLabel;
class QTableView;

namespace lrlab::ui {

class CurveModel;

/// A list's values or a curve's points as a table beside the window. Each entry changes the design at once.
class CurveTable : public QDialog {
public:
    /// One is open at a time.
    static void show(const CurveCommands& commands, QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    CurveTable(const CurveCommands& commands, QWidget* window);
    void attempt(const std::function<void()>& act);
    std::vector<int> selectedRows() const;
    void addRow();
    void removeRows();
    void copy();
    void paste();

    CurveModel* model_;
    QTableView* table_;
    QLabel* error_;
};

} // namespace lrlab::ui
