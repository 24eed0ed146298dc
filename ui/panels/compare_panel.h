#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/widgets/basics.h"

class QSortFilterProxyModel;
class QTableView;
class QTableWidget;

namespace lrlab::ui {

class Plot;
class ResultModel;

/// Every run's results, and of the chosen ones what differs and whether that matters.
class ComparePanel : public QWidget {
public:
    /// Files are saved through `plot`, which reports on them.
    ComparePanel(Document& document, Lab& lab, Plot& plot, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setUpResults();
    std::vector<int> selected() const;
    /// The selected runs if they are several, and else those in the plots, in the table's order.
    std::vector<const RunEntry*> compared() const;
    void refresh();
    void showDifferences(const std::vector<const RunEntry*>& runs);
    void showVerdict(std::vector<const RunEntry*> runs);

    Lab& lab_;
    ResultModel* model_;
    QSortFilterProxyModel* sorted_;
    QTableView* results_;
    QLabel* heading_;
    QTableWidget* differences_;
    QLabel* verdict_;
    QPushButton* repeat_;
    /// What `differences_` was made from.
    std::vector<std::tuple<int, PlanPtr, QRgb>> differing_;
    /// The two runs that the verdict is on.
    std::vector<int> rivals_;
};

} // namespace lrlab::ui
