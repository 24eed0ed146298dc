#include "ui/train/view_controls.h"

#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QSlider>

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

QComboBox* makeUnitBox(Document& document, StepView& steps) {
    using Unit = Duration::Unit;
    auto* box = new ChoiceBox;
    box->setObjectName("stepUnit");
    box->setAccessibleName(QObject::tr("Unit of time"));
    box->setToolTip(
        QObject::tr("What the axis counts. Handles snap to round numbers of it, and are written in it"));
    box->addItem(QObject::tr("steps"), static_cast<int>(Unit::Steps));
    box->addItem(QObject::tr("percent"), static_cast<int>(Unit::Percent));
    box->addItem(QObject::tr("epochs"), static_cast<int>(Unit::Epochs));
    box->addItem(QObject::tr("seconds"), static_cast<int>(Unit::Steps));
    QObject::connect(box, &QComboBox::currentIndexChanged, &steps, [box, &steps](int row) {
        steps.setUnit(static_cast<Unit>(box->currentData().toInt()));
        steps.setTimed(row == box->count() - 1);
    });
    QObject::connect(&document, &Document::changed, box, [&document, box] {
        const bool hasEpochs = document.plan().timeline.stepsPerEpoch.has_value();
        QStandardItem* epochs = qobject_cast<QStandardItemModel*>(box->model())->item(2);
        epochs->setEnabled(hasEpochs);
        epochs->setToolTip(hasEpochs ? QString() : QObject::tr("Needs data, or the steps in an epoch"));
        if (!hasEpochs && box->currentIndex() == epochs->row()) {
            box->setCurrentIndex(0);
        }
    });
    return box;
}

} // namespace

ViewControls::ViewControls(Document& document, TrainPlot& plot)
    : results_(new QWidget), help_(makeLabel("muted")) {
    const TrainPlot::View first;
    QSlider* smoothing = makeSmoothingSlider("smoothing", first.results.smoothing);
    QCheckBox* logRate =
        makeCheckBox("logRate", tr("log rate"), tr("A logarithmic axis for the rate"), first.logRate);
    QCheckBox* logLoss = makeCheckBox("logLoss", tr("log loss"),
                                      tr("A logarithmic axis for the loss, unless one goes below 0"),
                                      first.results.logarithmic);
    QCheckBox* outliers =
        makeCheckBox("ignoreOutliers", tr("no outliers"),
                     tr("Leaves each run's worst 5% out of the scale, to see how the runs end"),
                     first.results.ignoreOutliers);
    QCheckBox* snap = makeCheckBox(
        "snap", tr("snap"), tr("Handles land on round numbers. Hold Ctrl or Alt in a drag for the opposite"),
        first.snapping);
    QComboBox* second = makeLaneBox(document);
    QPushButton* whole = makeButton("resetZoom", "link", tr("Show all"), tr("Ends the zoom (0)"));
    whole->hide();

    const auto apply = [=, &plot] {
        plot.setView({logRate->isChecked(),
                      {logLoss->isChecked(), smoothing->value() / 100.0, outliers->isChecked()},
                      static_cast<Channel>(second->currentData().toInt()),
                      snap->isChecked()});
    };
    connect(smoothing, &QSlider::valueChanged, &plot, apply);
    connect(second, &QComboBox::currentIndexChanged, &plot, apply);
    for (QCheckBox* box : {logRate, logLoss, outliers, snap}) {
        connect(box, &QCheckBox::toggled, &plot, apply);
    }
    connect(&plot, &TrainPlot::zoomChanged, whole, [&plot, whole] { whole->setVisible(plot.zoomed()); });
    connect(whole, &QPushButton::clicked, &plot, [&plot] {
        plot.setFocus();
        plot.resetZoom();
    });
    // The axis follows the design when its needs change, but not under a drag, and is the user's to set in
    // between.
    connect(&document, &Document::changed, logRate, [&document, logRate, spanned = false]() mutable {
        if (!document.previewing() && rateSpansDecades(document) != spanned) {
            spanned = !spanned;
            logRate->setChecked(spanned);
        }
    });

    help_->setText(tr("Scroll to zoom · right-click for more"));
    help_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    help_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* ofResults = makeBox(QBoxLayout::LeftToRight, {}, 8, results_);
    ofResults->addStretch(1);
    ofResults->addWidget(makeLabel("muted", tr("smoothing")));
    ofResults->addWidget(smoothing);
    ofResults->addWidget(logLoss);
    ofResults->addWidget(outliers);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {8, 5, 12, 0}, 8, this);
    for (QWidget* control :
         std::initializer_list<QWidget*>{second, makeUnitBox(document, plot.steps()), logRate, snap, whole}) {
        row->addWidget(control);
    }
    row->addWidget(results_, 1);
    row->addWidget(help_, 1);
    showResults(true);
}

void ViewControls::showResults(bool shown) {
    results_->setVisible(shown);
    help_->setVisible(!shown);
}

} // namespace lrlab::ui
