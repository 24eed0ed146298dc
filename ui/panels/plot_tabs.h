#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QWidget>

class QTabBar;

namespace lrlab::ui {

class FinderPanel;

/// The middle of the window: the Train and Range finder pages, and the controls of the plot's view.
class PlotTabs : public QWidget {
public:
    enum Page : std::uint8_t { Train, Finder };

    PlotTabs(Document& document, const Lab& lab, QWidget* parent = nullptr);

    void showPage(Page page);
    const SweepOptions& sweepOptions() const;

private:
    QTabBar* tabs_;
    FinderPanel* finder_;
};

} // namespace lrlab::ui
