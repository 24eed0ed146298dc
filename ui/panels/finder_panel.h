#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace lrlab::ui {

class FinderPlot;
class Form;

/// The range test: its options, its plot and what it suggests.
class FinderPanel : public QWidget {
public:
    FinderPanel(Document& document, const Lab& lab, QWidget* parent = nullptr);

    const SweepOptions& options() const { return options_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refreshOptions();
    void refresh();
    QString verdict(const std::optional<Suggestion>& suggestion) const;
    void setPeak(double peak);

    Document& document_;
    const Lab& lab_;
    SweepOptions options_;
    Form* form_;
    FinderPlot* plot_;
    QLabel* verdict_;
    QPushButton* use_;
    double suggested_ = 0;
};

} // namespace lrlab::ui
