#include "ui/tune/tune_page.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "core/project/same_design.h"
#include "ui/base/qt_text.h"
#include "ui/lab/whose_rate.h"
#include "ui/tune/candidate_table.h"
#include "ui/tune/peak_plot.h"
#include "ui/tune/tune_form.h"
#include "ui/widgets/budget_row.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/history_box.h"

namespace lrlab::ui {
namespace {

HistoryBox::Items titlesOf(const Tunings::All& tunings) {
    HistoryBox::Items items;
    for (const auto& [number, tuning] : tunings) {
        const TuneReport& report = tuning->report();
        items.emplace_back(number, !tuning->isFinished()
                                       ? (tuning->done() ? QObject::tr("unfinished") : QObject::tr("running"))
                                   : report.best ? qt(report.candidates[*report.best].name)
                                                 : QObject::tr("no result"));
    }
    return items;
}

/// Adopting brings a design's groups with it.
bool hasSameGroups(const Tuning& tuning, const Plan& design) {
    return std::ranges::equal(tuning.design()->groups, design.groups,
                              [](const GroupPlan& x, const GroupPlan& y) {
                                  return x.name == y.name && x.match == y.match && x.thawsAt == y.thawsAt;
                              });
}

bool isOfSameTask(const Tuning& tuning, const Plan& design) {
    const Project& then = tuning.design()->project;
    return sameTask(then, design.project) && !fileHasChanged(then, design.project) &&
           !startHasChanged(design, tuning.record().startEdition) &&
           tuning.design()->timeline.steps == design.timeline.steps;
}

} // namespace

TunePage::TunePage(const PageContext& context)
    : document_(context.document), lab_(context.lab), form_(new TuneForm(document_)),
      run_(makeButton("runTune", "primary", {},
                      tr("Tries each shape at its own best peak, refines the leader, and judges the "
                         "finalists on new seeds"))),
      finish_(makeButton("finishTune", "link", tr("Finish this one"),
                         tr("Goes on under the design and the options that it began with"))),
      history_(new HistoryBox("tunings", tr("tuning"))), table_(new CandidateTable), plot_(new PeakPlot),
      verdict_(makeVerdict("tuneVerdict")),
      adopt_(
          makeButton("adoptBest", "", tr("Adopt the best"), tr("Makes it the design. Undo takes it back"))) {
    verdict_->setTextFormat(Qt::RichText);
    verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    run_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Stop tuning")) + 46);
    plot_->setMinimumHeight(10 * fontMetrics().height());
    QBoxLayout* tools = makeBox(QBoxLayout::LeftToRight, {}, 8);
    tools->addWidget(run_);
    tools->addWidget(history_);
    tools->addWidget(finish_);
    tools->addStretch(1);
    QBoxLayout* top = makeBox(QBoxLayout::TopToBottom, {14, 10, 14, 0}, 5);
    top->addWidget(form_);
    top->addLayout(tools);
    top->addWidget(table_);
    QBoxLayout* answer = makeBox(QBoxLayout::LeftToRight, {14, 0, 14, 8}, 12);
    answer->addWidget(verdict_, 1);
    answer->addWidget(adopt_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 2, this);
    column->addLayout(top);
    column->addWidget(plot_, 1);
    column->addLayout(answer);
    setFocusProxy(run_);
    relay(*plot_);

    connect(run_, &QPushButton::clicked, this, &TunePage::runOrStop);
    connect(finish_, &QPushButton::clicked, this,
            [this] { plot_->attempt([this] { lab_.tunings().continueShown(); }); });
    connect(adopt_, &QPushButton::clicked, this, [this] {
        if (const Tuning* tuning = lab_.tunings().shown(); tuning && tuning->report().best) {
            adopt(tuning->report().best.value());
        }
    });
    connect(table_, &CandidateTable::adoptionWanted, this, &TunePage::adopt);
    connect(table_, &QTableWidget::itemSelectionChanged, this, &TunePage::showPeaks);
    connect(history_, &HistoryBox::chosen, this, [this](int number) {
        lab_.tunings().show(number);
        startOver();
    });
    connect(history_, &HistoryBox::removalWanted, this, [this] {
        lab_.tunings().removeShown();
        startOver();
    });
    connect(form_, &TuneForm::edited, this, &TunePage::refresh);
    connect(&document_, &Document::changed, this, &TunePage::followDesign);
    connect(&lab_, &Lab::updated, this, &TunePage::refresh);
}

Plot& TunePage::plot() const { return *plot_; }

void TunePage::startOver() {
    if (const Tuning* tuning = lab_.tunings().shown()) {
        form_->setOptions(tuning->record().options);
    }
    refresh();
}

void TunePage::showEvent(QShowEvent*) {
    showResults();
    followDesign();
}

void TunePage::changeEvent(QEvent* event) {
    if (isVisible() && (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)) {
        showResults();
    }
}

void TunePage::followDesign() {
    if (isVisible()) {
        form_->refresh();
        refresh();
    }
}

bool TunePage::isUpToDate() const {
    const Tuning* tuning = lab_.tunings().shown();
    return tuning && tuning->record().options == form_->options() &&
           isOfSameTask(*tuning, document_.plan()) &&
           sameDesign(tuning->design()->project, document_.project());
}

void TunePage::runOrStop() {
    commitTyping();
    const Tuning* tuning = lab_.tunings().shown();
    if (tuning && !tuning->done()) {
        lab_.tunings().stopShown();
        return;
    }
    if (!document_.plan().task) {
        emit problem(tr("A design is tuned by training, so choose a Model on the left first."));
        return;
    }
    try {
        isUpToDate() ? lab_.tunings().continueShown()
                     : lab_.tunings().start(document_.sharedPlan(), form_->options());
    } catch (const InputError& error) {
        emit problem(tr("Could not tune: %1").arg(qt(error.what())));
    }
}

void TunePage::adopt(std::size_t candidate) {
    const Tuning* tuning = lab_.tunings().shown();
    if (!tuning || candidate >= table_->designs().size()) {
        return;
    }
    if (!hasSameGroups(*tuning, document_.plan())) {
        emit problem(tr("This tuning had other groups, and adopting would replace yours. Press Tune first."));
        return;
    }
    plot_->attempt([&] {
        const TuneDesign design = table_->designs()[candidate];
        const Recipe recipe = recipeOf(tunedProject(*tuning->design(), design));
        document_.edit(tr("Adopt Design"), withRecipe(document_.project(), recipe));
        emit done(tr("The design is now: %1, at a peak of %2%3")
                      .arg(qt(tunedName(*tuning->design(), design)), qt(brief(design.peak)),
                           whoseRate(document_.plan(), "lr")));
    });
}

void TunePage::refresh() {
    if (!isVisible()) {
        return;
    }
    const Tuning* tuning = lab_.tunings().shown();
    const bool isFinished = tuning && tuning->isFinished();
    const bool isRunning = tuning && !tuning->done();
    const bool isCurrent = isUpToDate();
    run_->setText(isRunning ? tr("Stop tuning") : (isCurrent && !isFinished ? tr("Continue") : tr("Tune")));
    if (isFinished && isCurrent && run_->hasFocus()) {
        // A disabled button would pass the focus to whatever comes next.
        table_->setFocus();
    }
    run_->setEnabled(!isFinished || !isCurrent);
    finish_->setVisible(tuning && !isRunning && !isFinished && !isCurrent);
    history_->setItems(titlesOf(lab_.tunings().all()), lab_.tunings().shownNumber());
    adopt_->setVisible(tuning && tuning->report().best && !isRunning &&
                       isOfSameTask(*tuning, document_.plan()) && hasSameGroups(*tuning, document_.plan()));
    verdict_->setText(verdict());
    if (drawn_ != std::pair(lab_.tunings().shownNumber(), tuning ? tuning->record().outcomes.size() : 0)) {
        showResults();
    }
}

void TunePage::showResults() {
    const Tuning* tuning = lab_.tunings().shown();
    drawn_ = {lab_.tunings().shownNumber(), tuning ? tuning->record().outcomes.size() : 0};
    table_->setTuning(tuning);
    table_->setVisible(tuning != nullptr);
    showPeaks();
}

void TunePage::showPeaks() {
    if (const Tuning* tuning = lab_.tunings().shown()) {
        plot_->setWhoseRate(whoseRate(*tuning->design(), "lr"));
        const bool isInStep = table_->designs().size() == tuning->report().candidates.size();
        plot_->setReport(tuning->report(), tuning->record().options.rivals,
                         isInStep ? table_->selected() : std::nullopt,
                         tr("Short trials look for the peaks first"));
    } else {
        plot_->setWhoseRate({});
        plot_->setReport({}, {}, {},
                         tr("Press Tune to learn which schedule suits this task and length.\nEach shape is "
                            "tried at its own best peak."));
    }
}

QString TunePage::verdict() const {
    const Tuning* tuning = lab_.tunings().shown();
    const Plan& design = document_.plan();
    if (!tuning) {
        try {
            const Step budget = design.task ? tuneBudget(design, form_->options()) : 0;
            return design.task ? tr("It trains up to %1 of your design%2.")
                                     .arg(qt(counted(budget / design.timeline.steps, "run")),
                                          waitText(design, budget))
                               : QString();
        } catch (const InputError& error) {
            return sentence(qt(error.what())).toHtmlEscaped();
        }
    }
    const TuneReport& report = tuning->report();
    const TuneCandidate* best = report.best ? &report.candidates[*report.best] : nullptr;
    const QString leader =
        best ? tr("%1, at a peak of %2").arg(qt(best->name), qt(brief(best->design.peak))) : QString();
    if (tuning->done() && !(isOfSameTask(*tuning, design) && hasSameGroups(*tuning, design))) {
        return stressed(tr("The design has another task, length or grouping than this tuning had."),
                        tr("Press Tune to tune it as it is now."));
    }
    if (tuning->isFinished()) {
        return stressed(best ? tr("Best: %1.").arg(leader) : QString(), qt(report.reason));
    }
    const QString activity =
        tuning->done()
            ? tr("Stopped before any finalist was judged.")
            : std::array{tr("Looking for each optimizer's peak…"), tr("Trying each shape at several peaks…"),
                         tr("Refining the leader…"), tr("Judging the finalists on new seeds…")}
                  .at(static_cast<std::size_t>(report.stage));
    return (best ? tr("%1 Best so far: %2.").arg(activity, leader) : activity).toHtmlEscaped();
}

} // namespace lrlab::ui
