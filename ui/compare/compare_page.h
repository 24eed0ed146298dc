#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/pages/page.h"
#include "ui/widgets/basics.h"

class QSortFilterProxyModel;
class QTableView;
class QTableWidget;

namespace lrlab::ui {

class ResultModel;

/// Every run's results, and of the chosen ones what differs and whether that matters.
class ComparePage : public Page {
public:
    explicit ComparePage(const PageContext& context);

    /// It has none of its own, so this is the runs'. Files are saved through it, and it reports on them.
    Plot& plot() const override;
    bool showsNewRun() const override { return true; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void setUpResults();
    void fitNames();
    QPushButton* makeTableButton();
    std::vector<int> selected() const;
    /// The selected runs if they are several, and else those in the plots, in the table's order.
    std::vector<const RunEntry*> compared() const;
    void refresh();
    void showDifferences(std::vector<const RunEntry*> runs);
    void showVerdict(std::vector<const RunEntry*> runs);

    Lab& lab_;
    const PageTabs& tabs_;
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
