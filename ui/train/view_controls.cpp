#include "ui/train/view_controls.h"

#include "ui/lab/run_text.h"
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

void addBaselines(QMenu& menu, Lab& lab, LaneStack& lanes) {
    QMenu* choices = menu.addMenu(QObject::tr("&Change From"));
    const RunEntry* chosen = lab.runs().chosenBaseline();
    const auto add = [&](const QString& text, int number) {
        QAction* action = choices->addAction(text, &lab, [&lab, &lanes, number] {
            lab.runs().chooseBaseline(lab.runs().entry(number) ? number : 0);
            lanes.setFolded("change", false);
        });
        action->setObjectName(QString("baseline%1").arg(number));
        action->setCheckable(true);
        action->setChecked(number == (chosen ? chosen->number : 0));
    };
    add(QObject::tr("The Pinned Run, or Before the Edit"), 0);
    for (const RunEntry& entry : lab.runs()) {
        add(QString("#%1  %2").arg(entry.number).arg(runTitle(entry).replace('&', "&&")), entry.number);
    }
}

QPushButton* makeLanesButton(Lab& lab, TrainPlot& plot) {
    QPushButton* button =
        makeButton("lanes", "link", QObject::tr("Lanes ▾"),
                   QObject::tr("Which lanes are open, and which run the others are measured from"));
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &lab, &plot] {
        menu->clear();
        qDeleteAll(menu->findChildren<QMenu*>());
        plot.lanes().fillMenu(*menu);
        addBaselines(*menu, lab, plot.lanes());
    });
    return button;
}

} // namespace

ViewControls::ViewControls(Document& document, Lab& lab, TrainPlot& plot)
    : results_(new QWidget), help_(makeLabel("muted")) {
    const TrainPlot::View first;
    QSlider* smoothing = makeSmoothingSlider("smoothing", first.results.smoothing);
    smoothing->setFixedWidth(56);
    QCheckBox* logRate =
        makeCheckBox("logRate", tr("log rate"), tr("A logarithmic axis for the rate"), first.logRate);
    QCheckBox* logLoss = makeCheckBox("logLoss", tr("log loss"),
                                      tr("A logarithmic axis for the loss, unless one goes below 0"),
                                      first.results.logarithmic);
    QCheckBox* start =
        makeCheckBox("wholeLoss", tr("whole"),
                     tr("Makes room for the first plunge too, and for the steps that all runs share"),
                     first.results.whole);
    QCheckBox* snap = makeCheckBox(
        "snap", tr("snap"), tr("Handles land on round numbers. Hold Ctrl or Alt in a drag for the opposite"),
        first.snapping);
    QComboBox* second = makeLaneBox(document);
    QPushButton* whole = makeButton("resetZoom", "link", tr("Show all"), tr("Ends the zoom (0)"));
    whole->hide();

    const auto apply = [=, &plot] {
        plot.setView({logRate->isChecked(),
                      {logLoss->isChecked(), smoothing->value() / 100.0, start->isChecked()},
                      static_cast<Channel>(second->currentData().toInt()),
                      snap->isChecked()});
    };
    connect(smoothing, &QSlider::valueChanged, &plot, apply);
    connect(second, &QComboBox::currentIndexChanged, &plot, apply);
    for (QCheckBox* box : {logRate, logLoss, start, snap}) {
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
    QBoxLayout* ofResults = makeBox(QBoxLayout::LeftToRight, {}, 6, results_);
    ofResults->addStretch(1);
    ofResults->addWidget(makeLabel("muted", tr("smoothing")));
    ofResults->addWidget(smoothing);
    ofResults->addWidget(logLoss);
    ofResults->addWidget(start);
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {8, 5, 2, 0}, 6, this);
    for (QWidget* control :
         std::initializer_list<QWidget*>{second, makeUnitBox(document, plot.steps()), logRate, snap, whole}) {
        row->addWidget(control);
    }
    row->addWidget(results_, 1);
    row->addWidget(help_, 1);
    row->addWidget(makeLanesButton(lab, plot));
    showResults(true);
}

void ViewControls::showResults(bool shown) {
    results_->setVisible(shown);
    help_->setVisible(!shown);
}

} // namespace lrlab::ui
