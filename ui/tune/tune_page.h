#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/pages/page.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

class CandidateTable;
class HistoryBox;
class PeakPlot;
class TuneForm;

/// Tune: its options, the ranked designs and what they say.
class TunePage : public Page {
public:
    explicit TunePage(const PageContext& context);

    Plot& plot() const override;
    /// Takes the options of the tuning that is shown.
    void startOver() override;

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    /// True when the tuning that is shown is the one that the form and the design ask for.
    bool isUpToDate() const;
    void runOrStop();
    void adopt(std::size_t candidate);
    void followDesign();
    void refresh();
    void showResults();
    void showPeaks();
    QString verdict() const;

    Document& document_;
    Lab& lab_;
    TuneForm* form_;
    QPushButton* run_;
    QPushButton* finish_;
    HistoryBox* history_;
    CandidateTable* table_;
    PeakPlot* plot_;
    QLabel* verdict_;
    QPushButton* adopt_;
    /// The tuning's number and its count of outcomes when the results were last drawn.
    std::pair<int, std::size_t> drawn_;
};

} // namespace lrlab::ui
