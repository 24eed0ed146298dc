#include "ui/train/train_page.h"

#include "ui/forecast/forecast_panel.h"
#include "ui/pages/page_tabs.h"
#include "ui/train/replay_bar.h"
#include "ui/train/view_controls.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

TrainPage::TrainPage(const PageContext& context)
    : tabs_(context.tabs), plot_(new TrainPlot(context.document, context.lab, context.replay)),
      controls_(new ViewControls(context.document, context.lab, *plot_)),
      forecast_(new ForecastPanel(context.document, context.lab, this)) {
    forecast_->hide();
    QBoxLayout* rows = makeBox(QBoxLayout::TopToBottom, {}, 0, this);
    rows->addWidget(controls_);
    rows->addWidget(plot_, 1);
    rows->addWidget(new ReplayBar(context.replay));
    setFocusProxy(plot_);
    relay(*plot_);
    plot_->followCeiling(context.ceiling);
    connect(forecast_, &ForecastPanel::problem, this, &Page::problem);
    connect(forecast_, &ForecastPanel::notice, this, &Page::notice);
    connect(forecast_, &ForecastPanel::undoOffered, this, &Page::undoOffered);
    connect(plot_, &TrainPlot::rangeTestWanted, this, &TrainPage::rangeTestWanted);
}

Plot& TrainPage::plot() const { return *plot_; }

QWidget* TrainPage::sidePanel() const { return tabs_.currentId() == "forecast" ? forecast_ : nullptr; }

LaneStack& TrainPage::lanes() const { return plot_->lanes(); }

void TrainPage::showNearest(std::optional<Approximation> nearest) { plot_->setNearest(std::move(nearest)); }

void TrainPage::addBar(QWidget* bar) { layout()->addWidget(bar); }

void TrainPage::followTab(const QString& id) {
    // It stays awake behind other pages, which may save its picture.
    plot_->setAwake(!tabs_.current().plays());
    if (id == "design" || id == "train" || id == "forecast") {
        controls_->showResults(id != "design");
        plot_->showResults(id != "design");
        plot_->showFit(id == "forecast");
    }
}

void TrainPage::setPresenting(bool presenting) { controls_->setHidden(presenting); }

} // namespace lrlab::ui
