#include "ui/panels/plot_tabs.h"

#include "core/curves/curves.h"
#include "ui/panels/finder_panel.h"
#include "ui/plots/layer_plot.h"
#include "ui/plots/train_plot.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QSlider>
#include <QStackedWidget>
#include <QTabBar>

namespace lrlab::ui {
namespace {

QCheckBox* makeCheckBox(const char* name, const QString& text, const QString& toolTip, bool checked) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setToolTip(toolTip);
    box->setChecked(checked);
    return box;
}

bool rateSpansDecades(const Document& document) {
    const Spec& rate = document.plan().rate(document.selectedGroup()).spec;
    Numbers peaks;
    for (std::size_t group = 0; group < document.plan().groups.size(); ++group) {
        if (const double peak = document.plan().peakRate(group); peak > 0) {
            peaks.push_back(peak);
        }
    }
    const bool groupsLieFarApart = !peaks.empty() && std::ranges::max(peaks) > 30 * std::ranges::min(peaks);
    return groupsLieFarApart || (behaviour(rate).spansDecades && behaviour(rate).spansDecades(rate));
}

/// It turns by itself to a channel whose kind of curve the user has just changed.
QComboBox* makeLaneBox(Document& document) {
    auto* box = new ChoiceBox;
    box->setObjectName("secondLane");
    box->setAccessibleName(QObject::tr("Second lane"));
    box->setToolTip(QObject::tr("Which curve is drawn and dragged under the rate"));
    for (const Channel channel : {Channel::Momentum, Channel::WeightDecay, Channel::Beta2}) {
        box->addItem(QString(channelLabel(channel)).toLower(), static_cast<int>(channel));
    }
    QObject::connect(&document, &Document::edited, box, [&document, box](const Plan& before) {
        for (int row = 0; row < box->count() && before.groups.size() == document.plan().groups.size();
             ++row) {
            const auto channel = static_cast<Channel>(box->itemData(row).toInt());
            const PlannedCurve* was = before.curve(document.selectedGroup(), channel);
            const PlannedCurve* now = document.plan().curve(document.selectedGroup(), channel);
            if (was && now && &was->spec.kind() != &now->spec.kind() && !isConstant(now->spec)) {
                box->setCurrentIndex(row);
            }
        }
    });
    return box;
}

QWidget* makeViewControls(Document& document, TrainPlot* plot) {
    const TrainPlot::View first;
    auto* smoothing = new QSlider(Qt::Horizontal);
    smoothing->setObjectName("smoothing");
    smoothing->setAccessibleName(QObject::tr("Smoothing"));
    smoothing->setToolTip(
        QObject::tr("How much the training loss is averaged. The faint line is the raw loss."));
    smoothing->setRange(0, 100);
    smoothing->setValue(qRound(100 * first.smoothing));
    smoothing->setFixedWidth(70);
    QCheckBox* logRate = makeCheckBox("logRate", QObject::tr("log rate"),
                                      QObject::tr("A logarithmic axis for the rate"), first.logRate);
    QCheckBox* logLoss = makeCheckBox("logLoss", QObject::tr("log loss"),
                                      QObject::tr("A logarithmic axis for the loss"), first.logLoss);

    QComboBox* second = makeLaneBox(document);

    const auto apply = [=] {
        plot->setView({logRate->isChecked(), logLoss->isChecked(), smoothing->value() / 100.0,
                       static_cast<Channel>(second->currentData().toInt())});
    };
    QObject::connect(smoothing, &QSlider::valueChanged, plot, apply);
    QObject::connect(second, &QComboBox::currentIndexChanged, plot, apply);
    QObject::connect(logRate, &QCheckBox::toggled, plot, apply);
    QObject::connect(logLoss, &QCheckBox::toggled, plot, apply);
    // The axis follows the design when its needs change, but not under a drag, and is the user's to set in
    // between.
    QObject::connect(&document, &Document::changed, logRate, [&document, logRate, spanned = false]() mutable {
        if (!document.previewing() && rateSpansDecades(document) != spanned) {
            spanned = !spanned;
            logRate->setChecked(spanned);
        }
    });

    auto* controls = new QWidget;
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 8, controls);
    row->addWidget(second);
    row->addSpacing(6);
    row->addWidget(makeLabel("muted", QObject::tr("smoothing")));
    row->addWidget(smoothing);
    row->addSpacing(6);
    row->addWidget(logRate);
    row->addWidget(logLoss);
    return controls;
}

} // namespace

PlotTabs::PlotTabs(Document& document, const Lab& lab, QWidget* parent)
    : QWidget(parent), tabs_(new QTabBar), finder_(new FinderPanel(document, lab)),
      layers_(new LayerPlot(document, lab)) {
    auto* plot = new TrainPlot(document, lab);
    QWidget* controls = makeViewControls(document, plot);
    tabs_->setObjectName("pages");
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    tabs_->addTab(tr("Train"));
    tabs_->addTab(tr("Range finder"));
    tabs_->addTab(tr("Layers"));
    auto* pages = new QStackedWidget;
    pages->addWidget(plot);
    pages->addWidget(finder_);
    pages->addWidget(layers_);
    connect(tabs_, &QTabBar::currentChanged, this, [=, this](int page) {
        pages->setCurrentIndex(page);
        if (!tabs_->hasFocus()) {
            pages->currentWidget()->setFocus();
        }
        controls->setVisible(page == Train);
        plot->replot(QCustomPlot::rpQueuedReplot);
    });

    QBoxLayout* top = makeBox(QBoxLayout::LeftToRight, {}, 8);
    top->addWidget(tabs_);
    top->addStretch(1);
    top->addWidget(controls);
    QFrame* card = makeFrame("card");
    makeBox(QBoxLayout::TopToBottom, {2, 2, 2, 2}, 0, card)->addWidget(pages);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 0, this);
    column->addLayout(top);
    column->addWidget(card, 1);
    setFocusProxy(plot);
}

PlotTabs::Page PlotTabs::page() const { return static_cast<Page>(tabs_->currentIndex()); }

void PlotTabs::showPage(Page page) { tabs_->setCurrentIndex(page); }

const SweepOptions& PlotTabs::sweepOptions() const { return finder_->options(); }

} // namespace lrlab::ui
