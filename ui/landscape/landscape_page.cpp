#include "ui/landscape/landscape_page.h"

#include "core/analysis/smoothing.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/run_cost.h"
#include "ui/lab/run_text.h"
#include "ui/landscape/animation.h"
#include "ui/landscape/loss_plot.h"
#include "ui/landscape/network_plot.h"
#include "ui/landscape/race_panel.h"
#include "ui/landscape/surface_bar.h"
#include "ui/landscape/surface_plot.h"
#include "ui/schedule/playback_bar.h"
#include "ui/schedule/train_plot.h"
#include "ui/widgets/basics.h"

#include <QScopedValueRollback>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace lrlab::ui {
namespace {

bool ratesLieFarApart(const std::vector<Track>& tracks) {
    Numbers peaks;
    for (const Track& track : tracks) {
        if (track.plan && track.plan->groups.front().stages.front().heedsRate() &&
            designPeak(*track.plan) > 0) {
            peaks.push_back(designPeak(*track.plan));
        }
    }
    return !peaks.empty() && std::ranges::max(peaks) > 12 * std::ranges::min(peaks);
}

Track trackOf(const Run& run, std::size_t style) {
    const auto path = std::make_shared<Path>();
    extendSmoothed(path->loss, run.record().series(metric::loss), hasFullBatches(*run.plan()) ? 0 : 0.5);
    return {.style = style, .leads = true, .path = path};
}

} // namespace

LandscapePage::LandscapePage(const PageContext& context)
    : document_(context.document), lab_(context.lab), race_(document_, playhead_),
      boundary_(lab_, ProbeKind::Boundary), slice_(lab_, ProbeKind::Slice), caption_(makeLabel("")),
      arrows_(new QCheckBox(tr("arrows"))),
      measure_(makeButton("measureSlice", "", tr("Measure"),
                          tr("Trains the run again, and evaluates its loss on a plane through its path"))),
      animate_(makeButton("saveAnimation", "link", tr("Save GIF…"),
                          tr("Saves the play as an animation for slides"))),
      bar_(new SurfaceBar(document_, {caption_, arrows_, measure_})),
      surface_(new SurfacePlot(document_, race_)), network_(new NetworkPlot(boundary_, slice_, playhead_)),
      pictures_(new QStackedWidget), schedule_(new TrainPlot(document_, lab_, context.replay)),
      losses_(new LossPlot(playhead_)), racers_(new RacePanel(document_, race_, playhead_)) {
    // The window takes it for its right-hand column when it is first wanted.
    racers_->setParent(this);
    racers_->hide();
    connect(racers_, &RacePanel::problem, this, &Page::problem);
    schedule_->followCeiling(context.ceiling);
    arrows_->setObjectName("arrows");
    arrows_->setToolTip(tr("Takes the selected racer's step apart on the map"));
    arrows_->setChecked(true);
    QBoxLayout* controls = makeBox(QBoxLayout::LeftToRight, {8, 0, 8, 5}, 6);
    controls->addWidget(new PlaybackBar(playhead_, "race", 5), 1);
    controls->addWidget(animate_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 2, this);
    column->addWidget(bar_);
    column->addWidget(makePlots(), 1);
    column->addLayout(controls);

    for (Plot* plot : std::initializer_list<Plot*>{surface_, network_, schedule_, losses_}) {
        relay(*plot);
        new QShortcut(
            Qt::Key_Space, plot, this, [this] { playhead_.setPlaying(!playhead_.playing()); },
            Qt::WidgetShortcut);
        new QShortcut(Qt::Key_Comma, plot, this, [this] { playhead_.nudge(-1); }, Qt::WidgetShortcut);
        new QShortcut(Qt::Key_Period, plot, this, [this] { playhead_.nudge(1); }, Qt::WidgetShortcut);
    }
    connect(arrows_, &QCheckBox::toggled, surface_, &SurfacePlot::setArrowsShown);
    connect(animate_, &QPushButton::clicked, this, &LandscapePage::saveAnimation);
    connect(measure_, &QPushButton::clicked, this, [this] {
        network_->setFocus();
        for (ProbeRunner* probes : {&boundary_, &slice_}) {
            if (!probes->isFresh() || !probes->shown()->record().isComplete()) {
                probes->insist();
            }
        }
    });
    connect(bar_, &SurfaceBar::problem, this, &Page::problem);
    connect(bar_, &SurfaceBar::chosen, this, [this](bool ofModel) {
        startOver();
        if (ofModel) {
            emit undoOffered(tr("A race has taken the place of your design."));
        } else {
            emit done(tr("Each racer's rate is now tuned for this surface"));
        }
    });
    connect(&document_, &Document::changed, this, [this] {
        picked_.reset();
        followDocument();
    });
    connect(&playhead_, &Playhead::changed, this, &LandscapePage::followPlayhead);
    connect(&boundary_, &ProbeRunner::changed, this, &LandscapePage::followProbes);
    connect(&slice_, &ProbeRunner::changed, this, &LandscapePage::followProbes);
}

QWidget* LandscapePage::makePlots() {
    schedule_->setObjectName("raceSchedule");
    schedule_->setAccessibleName(tr("Schedule plot"));
    schedule_->showResults(false);
    schedule_->plotLayout()->setRowStretchFactors({50, 50});
    schedule_->setMinimumSize(200, 150);
    schedule_->setAwake(false);
    pictures_->addWidget(surface_);
    pictures_->addWidget(network_);
    setFocusProxy(surface_);
    auto* lower = new QWidget;
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 0, lower);
    row->addWidget(schedule_, 1);
    row->addWidget(losses_, 1);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(pictures_);
    splitter->addWidget(lower);
    splitter->setSizes({5700, 4300});
    return splitter;
}

Plot& LandscapePage::plot() const { return *static_cast<Plot*>(pictures_->currentWidget()); }

QWidget* LandscapePage::sidePanel() const { return isSurface(document_.project().model) ? racers_ : nullptr; }

bool LandscapePage::showsNewRun() const { return document_.project().data && isQuick(document_.plan()); }

void LandscapePage::showRun(int number) {
    const RunEntry* entry = lab_.runs().entry(pickedNumber_ = number);
    picked_ = entry ? entry->result->plan : nullptr;
    picked_ = picked_ && picked_->task && picked_->task->data ? picked_ : nullptr;
    followDocument();
}

void LandscapePage::startOver() {
    followDocument();
    surface_->resetView();
    schedule_->resetZoom();
    playhead_.holdAt(playhead_.lastStep());
    playhead_.setPlaying(race_.lead() && isVisible());
}

void LandscapePage::saveAnimation() {
    if (animate_->isEnabled()) {
        const QScopedValueRollback filming(filming_, true);
        chooseAndSaveAnimation(plot(), *losses_, playhead_);
    } else {
        emit problem(tr("There is nothing to animate yet. Choose a surface, or measure a run."));
    }
    followPlayhead();
}

void LandscapePage::showEvent(QShowEvent*) {
    followDocument();
    schedule_->setAwake(true);
}

void LandscapePage::hideEvent(QHideEvent*) {
    playhead_.setPlaying(false);
    schedule_->setAwake(false);
}

void LandscapePage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        // The racers' colours are the theme's.
        QMetaObject::invokeMethod(this, &LandscapePage::followDocument, Qt::QueuedConnection);
    }
}

void LandscapePage::followDocument() {
    const bool races = isSurface(document_.project().model);
    const PlanPtr probed = picked_ ? picked_ : document_.sharedPlan();
    if (isVisible()) {
        race_.refresh();
        bar_->refresh();
        arrows_->setVisible(races);
        pictures_->setCurrentIndex(races ? 0 : 1);
        setFocusProxy(pictures_->currentWidget());
        playhead_.setLastStep(std::min(races ? longestPath : limits::runSteps,
                                       (races ? document_.plan() : *probed).timeline.steps));
        followRace();
    }
    for (ProbeRunner* probes : {&boundary_, &slice_}) {
        probes->follow(isVisible() && !races ? probed : nullptr, document_.previewing());
    }
}

void LandscapePage::followRace() {
    std::vector<Rival> rivals;
    for (const Track& track : race_.tracks()) {
        if (track.plan) {
            rivals.push_back({track.plan, track.color(), track.leads});
        }
    }
    schedule_->setRivals(rivals);
    // The axis must not change its kind under a hand.
    if (!document_.previewing()) {
        schedule_->setView({.logRate = race_.lead() ? ratesLieFarApart(race_.tracks())
                                                    : isConstant(document_.plan().rate(0).spec) &&
                                                          document_.plan().peakRate(0) > 0});
    }
    if (race_.lead()) {
        losses_->setTracks(race_.tracks());
    }
}

void LandscapePage::followProbes() {
    if (!isVisible()) {
        return;
    }
    const Run* run = boundary_.shown() ? boundary_.shown() : slice_.shown();
    const bool sliced = slice_.isFresh() && slice_.shown()->record().slice;
    measure_->setVisible(!race_.lead() && !sliced && !slice_.busy() &&
                         canProbe(picked_ ? *picked_ : document_.plan(), ProbeKind::Slice));
    animate_->setEnabled(race_.lead() || sliced || network_->boundary());
    const RunEntry* entry = picked_ ? lab_.runs().entry(pickedNumber_) : nullptr;
    caption_->setText(entry ? tr("Run #%1: %2").arg(entry->number).arg(runTitle(*entry)) : QString());
    caption_->setVisible(entry != nullptr);
    if (!race_.lead()) {
        const std::size_t style = entry ? styleOfColor(runColor(lab_, *entry)) : 0;
        losses_->setTracks(run ? std::vector{trackOf(*run, style)} : std::vector<Track>());
        network_->setStyleOfPath(style);
    }
}

void LandscapePage::followPlayhead() {
    schedule_->setMark(playhead_.step());
    losses_->refreshPlayhead();
    // In motion, arrows that kept changing their scale would mislead.
    race_.lead() ? surface_->followPlayhead(!playhead_.playing() && !filming_) : network_->refresh();
}

} // namespace lrlab::ui
