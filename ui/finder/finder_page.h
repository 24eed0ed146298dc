#pragma once

#include "ui/document/document.h"
#include "ui/finder/finder_plot.h"
#include "ui/lab/lab.h"
#include "ui/pages/page.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

class FinderForm;
class HistoryBox;

/// The range test: its options, its plot and what it suggests.
class FinderPage : public Page {
public:
    explicit FinderPage(const PageContext& context);

    Plot& plot() const override;
    /// Takes the options of the test that is shown.
    void startOver() override;

    /// These report what goes wrong as a problem of the plot.
    void find(const PlanPtr& plan, bool replaces = false);
    void findFrom(const PlanPtr& plan, Step step);
    void openCurve(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const RangeTest* shownTest() const;
    QLayout* makeTools();
    /// A quick task is tested again at once.
    void followOptions();
    FinderPlot::Content content() const;
    void refresh();
    QString verdict() const;
    void offerNextSteps();
    void use(double value);

    Document& document_;
    Lab& lab_;
    FinderForm* form_;
    FinderPlot* plot_;
    QSlider* smoothing_;
    QLabel* verdict_;
    QPushButton* use_;
    QPushButton* confirm_;
    QPushButton* remedy_;
    QPushButton* save_;
    HistoryBox* history_;
    /// What the reader of the last curve left out.
    QString curveNotices_;
};

} // namespace lrlab::ui
