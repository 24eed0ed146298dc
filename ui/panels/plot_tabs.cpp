#include "ui/panels/plot_tabs.h"

#include "ui/landscape/landscape_page.h"
#include "ui/panels/compare_panel.h"
#include "ui/panels/finder_panel.h"
#include "ui/panels/map_panel.h"
#include "ui/panels/replay_bar.h"
#include "ui/panels/view_controls.h"
#include "ui/plots/layer_plot.h"
#include "ui/widgets/basics.h"

#include <QStackedWidget>
#include <QTabBar>

namespace lrlab::ui {

PlotTabs::PlotTabs(Document& document, Lab& lab, Replay& replay, QWidget* parent)
    : QWidget(parent), tabs_(new QTabBar), schedule_(new TrainPlot(document, lab, replay)),
      finder_(new FinderPanel(document, lab)), layers_(new LayerPlot(document, lab)),
      map_(new MapPanel(document, lab)), landscape_(new LandscapePage(document, lab, replay)),
      pages_(new QStackedWidget) {
    auto* controls = new ViewControls(document, *schedule_);
    controls_ = controls;
    tabs_->setObjectName("pages");
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    tabs_->setExpanding(false);
    tabs_->setAccessibleName(tr("Pages"));
    for (const auto& [title, purpose] :
         {std::pair(tr("Design"), tr("The schedule alone, large")),
          std::pair(tr("Train"), tr("The schedule above the loss of its runs")),
          std::pair(tr("Range finder"), tr("Loss against rate, and a suggested peak")),
          std::pair(tr("Layers"), tr("How fast each group's weights move")),
          std::pair(tr("Map"), tr("The final loss over two settings")),
          std::pair(tr("Compare"), tr("The runs' results, and what differs between them")),
          std::pair(tr("Landscape"), tr("Optimizers' paths over a loss surface"))}) {
        const int index = tabs_->addTab(title);
        tabs_->setTabToolTip(index, QString("%1 (Ctrl+%2)").arg(purpose).arg(index + 1));
    }
    tabs_->setCurrentIndex(Train);
    // Design and Train are one plot, with and without the results.
    auto* schedulePage = new QWidget;
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, schedulePage);
    rows->addWidget(controls);
    rows->addWidget(schedule_, 1);
    rows->addWidget(new ReplayBar(replay));
    schedulePage->setFocusProxy(schedule_);
    pages_->addWidget(schedulePage);
    pages_->addWidget(finder_);
    pages_->addWidget(layers_);
    pages_->addWidget(map_);
    pages_->addWidget(new ComparePanel(document, lab, *schedule_));
    pages_->addWidget(landscape_);
    connect(schedule_, &TrainPlot::rangeTestWanted, this, [this](const PlanPtr& plan, Step step) {
        showPage(Finder);
        finder_->findFrom(plan, step);
    });
    connect(tabs_, &QTabBar::currentChanged, this, [=, this](int page) {
        pages_->setCurrentIndex(std::max(0, page - 1));
        schedule_->setAwake(page != Landscape);
        askForRoom();
        emit pageChanged();
        if (!tabs_->hasFocus()) {
            focusPage();
        }
        if (page <= Train) {
            controls->showResults(page == Train);
            schedule_->showResults(page == Train);
        }
    });

    QFrame* card = makeFrame("card");
    makeBox(QBoxLayout::TopToBottom, {2, 2, 2, 2}, 0, card)->addWidget(pages_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 0, this);
    column->addWidget(tabs_);
    column->addWidget(card, 1);
    setFocusProxy(schedule_);
}

void PlotTabs::resizeEvent(QResizeEvent*) {
    // Not in the middle of the layout that it would change.
    QMetaObject::invokeMethod(this, &PlotTabs::askForRoom, Qt::QueuedConnection);
}

void PlotTabs::askForRoom() {
    // A page that is not shown must not hold the window wide.
    for (int i = 0; i < pages_->count(); ++i) {
        const auto policy = i == pages_->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        pages_->widget(i)->setSizePolicy(policy, policy);
    }
    const bool cramped = window()->height() < 800 && (page() == Finder || page() == Map || page() == Compare);
    emit roomWanted(cramped || page() == Landscape);
}

void PlotTabs::setPresenting(bool presenting) {
    controls_->setHidden(presenting);
    askForRoom();
}

Plot& PlotTabs::plot() const {
    if (page() == Landscape) {
        return landscape_->picture();
    }
    Plot* own = page() == Layers ? layers_ : pages_->currentWidget()->findChild<Plot*>();
    return own ? *own : *schedule_;
}

void PlotTabs::focusPage() { pages_->currentWidget()->setFocus(); }

PlotTabs::Page PlotTabs::page() const { return static_cast<Page>(tabs_->currentIndex()); }

void PlotTabs::showPage(Page page) { tabs_->setCurrentIndex(page); }

} // namespace lrlab::ui
