#include "ui/finder/finder_page.h"

#include "core/base/input_error.h"
#include "core/experiments/search_tables.h"
#include "core/import/loss_curve.h"
#include "core/project/edits.h"
#include "core/project/run_cost.h"
#include "ui/finder/finder_form.h"
#include "ui/lab/whose_rate.h"
#include "ui/widgets/budget_row.h"
#include "ui/widgets/history_box.h"
#include "ui/widgets/variable_choices.h"

namespace lrlab::ui {
namespace {

std::string whyNothingToFind(const Plan& design, const SweepOptions& options) {
    return options.variable == "lr"
               ? whyNoRateToFind(stageAt(design.groups[fastestGroup(design)].stages, options.from).optimizer)
               : "";
}

/// The design may have lost the variable that was swept.
QString labelOf(const RangeTest* test, const std::optional<Variable>& current) {
    return qt(test ? test->label : current.value_or(Variable()).label);
}

HistoryBox::Items titlesOf(const Searches::RangeTests& tests) {
    HistoryBox::Items items;
    for (const auto& [number, test] : tests) {
        const std::optional<double> peak = test->done ? test->suggestion.peak : std::nullopt;
        items.emplace_back(number, qt(cat(test->options.variable, peak ? " " + brief(*peak) : "", ", ",
                                          test->design->groups.front().stages.front().kind().label)));
    }
    return items;
}

} // namespace

FinderPage::FinderPage(const PageContext& context)
    : document_(context.document), lab_(context.lab), form_(new FinderForm(document_)), plot_(new FinderPlot),
      smoothing_(makeSmoothingSlider("finderSmoothing", 0.5)), verdict_(makeVerdict("verdict")),
      use_(makeButton("useSuggestion", "primary", {},
                      tr("Puts it in the design. A schedule is scaled, and groups keep their ratios"))),
      confirm_(makeButton("confirmRate", "", {},
                          tr("Tests again, with the budget for whole runs of your own schedule"))),
      remedy_(makeButton("useRemedy", "", {}, tr("Puts that in the design, with that peak"))),
      save_(makeButton("saveSweeps", "link", tr("Save CSV…"), tr("The loss at each step of each sweep"))),
      history_(new HistoryBox("rangeTests", tr("range test"))) {
    verdict_->setTextFormat(Qt::RichText);
    verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    use_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Using %1").arg("6.8e-3")) + 44);
    QBoxLayout* answer = makeBox(QBoxLayout::LeftToRight, {14, 0, 14, 8}, 12);
    answer->addWidget(verdict_, 1);
    answer->addWidget(remedy_);
    answer->addWidget(confirm_);
    answer->addWidget(use_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 2, this);
    column->addWidget(form_);
    column->addLayout(makeTools());
    column->addWidget(plot_, 1);
    column->addLayout(answer);
    setFocusProxy(plot_);
    relay(*plot_);

    connect(use_, &QPushButton::clicked, this, [this] {
        if (const auto peak = plot_->content().suggestion.peak) {
            use(*peak);
        }
    });
    connect(confirm_, &QPushButton::clicked, this, [this] {
        SweepOptions options = form_->options();
        options.trials = true;
        options.budget = Duration::ofSteps(shownTest()->suggestion.stepsToConfirm);
        form_->setOptions(options);
        find(document_.sharedPlan());
    });
    connect(remedy_, &QPushButton::clicked, this, [this] {
        plot_->attempt([this] {
            document_.edit(tr("Curb Overfitting"),
                           withRemedy(document_.plan(), shownTest()->suggestion.remedies.front()));
        });
    });
    connect(plot_, &FinderPlot::picked, this, &FinderPage::use);
    connect(plot_, &FinderPlot::endsDragged, this, [this](double start, double end) {
        plot_->attempt([&] {
            SweepOptions options = form_->options();
            options.mayWiden = options.mayWiden && end == options.end;
            options.start = start;
            options.end = end;
            form_->setOptions(options);
            followOptions();
        });
    });
    connect(history_, &HistoryBox::chosen, this, [this](int number) {
        lab_.searches().showTest(number);
        startOver();
    });
    connect(history_, &HistoryBox::removalWanted, this, [this] {
        lab_.searches().removeShownTest();
        startOver();
    });
    connect(form_, &FinderForm::edited, this, &FinderPage::followOptions);
    connect(plot_, &FinderPlot::outdated, this, &FinderPage::refresh);
    connect(smoothing_, &QSlider::valueChanged, this, &FinderPage::refresh);
    connect(&document_, &Document::changed, this, [this] {
        if (isVisible()) {
            showEvent(nullptr);
        }
    });
    connect(&lab_, &Lab::updated, this, &FinderPage::refresh);
}

Plot& FinderPage::plot() const { return *plot_; }

const RangeTest* FinderPage::shownTest() const {
    const std::optional<Finding>& finding = lab_.searches().finding();
    return finding ? finding->test.get() : nullptr;
}

void FinderPage::startOver() {
    if (shownTest()) {
        form_->setOptions(shownTest()->options);
    }
    refresh();
}

QLayout* FinderPage::makeTools() {
    QPushButton* open =
        makeButton("openCurve", "link", tr("Open a curve…"),
                   tr("Reads a range test that was made elsewhere: a CSV file with the columns lr and loss"));
    connect(open, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(
                this, tr("Open a Range Test"), {}, tr("Tables (*.csv *.tsv *.txt);;All files (*)"));
            !path.isEmpty()) {
            openCurve(path);
        }
    });
    connect(save_, &QPushButton::clicked, this, [this] {
        plot_->saveTable("range-test.csv", [this](std::ostream& out) { writeSweeps(out, *shownTest()); });
    });
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {8, 0, 20, 0}, 8);
    row->addWidget(open);
    row->addWidget(save_);
    row->addWidget(history_);
    row->addStretch(1);
    row->addWidget(makeLabel("muted", tr("smoothing")));
    row->addWidget(smoothing_);
    return row;
}

void FinderPage::find(const PlanPtr& plan, bool replaces) {
    form_->refresh();
    if (!plan->task) {
        emit plot_->problem(tr("A rate is found by training, so choose a Model on the left first."));
        return;
    }
    try {
        lab_.searches().findRate(plan, form_->options(), replaces);
    } catch (const InputError& error) {
        emit plot_->problem(tr("Could not run the range test: %1").arg(qt(error.what())));
    }
}

void FinderPage::findFrom(const PlanPtr& plan, Step step) {
    SweepOptions options = form_->options();
    options.from = step;
    form_->setOptions(options);
    form_->unfold();
    find(plan);
}

void FinderPage::followOptions() {
    if (shownTest() && isQuick(document_.plan())) {
        find(document_.sharedPlan(), lab_.searches().finding()->speaksFor(document_.plan()));
    }
    refresh();
}

void FinderPage::openCurve(const QString& path) {
    try {
        LossCurve curve = readLossCurve(path.toStdString());
        curveNotices_ =
            curve.notices.empty() ? QString() : ' ' + sentence(qt(join(curve.notices, "; "))) + '.';
        lab_.searches().adoptCurve(std::move(curve.sweep), QFileInfo(path).fileName().toStdString());
    } catch (const InputError& error) {
        emit plot_->problem(tr("Could not read %1: %2").arg(path, qt(error.what())));
    }
}

void FinderPage::showEvent(QShowEvent*) {
    form_->refresh();
    refresh();
}

FinderPlot::Content FinderPage::content() const {
    const RangeTest* test = shownTest();
    const std::optional<Finding>& finding = lab_.searches().finding();
    const SweepOptions& next = form_->options();
    const SweepOptions shown = test ? test->options : (finding ? SweepOptions() : next);
    const std::optional<Variable> variable = variableNamed(document_.plan(), shown.variable);
    FinderPlot::Content content{
        .suggestion = finding ? finding->suggestion : Suggestion(),
        .spacing = shown.spacing(),
        .ofRate = shown.sweepsRate(),
        .valueLabel = shown.variable == "lr" ? tr("learning rate") : labelOf(test, variable),
        .lossLabel = shown.byValidation ? tr("validation loss") : tr("loss"),
        .designValue = variable ? std::optional(variable->value) : std::nullopt,
        .smoothing = 0.2 * std::pow(smoothing_->value() / 100.0, 2),
        .hint = test && !test->done     ? tr("Starting…")
                : document_.plan().task ? tr("Press Find rate to train briefly at ever higher rates")
                                        : tr("Choose a Model on the left, and then press Find rate")};
    if (const std::string reason = whyNothingToFind(document_.plan(), next); !test && !reason.empty()) {
        content.hint = qt(replaceAll(reason, ". ", ".\n"));
    }
    if ((test || !finding) && next.variable == shown.variable && next.logarithmic == shown.logarithmic) {
        content.ends.emplace(next.start, next.end);
    }
    if (test) {
        content.whoseRate = whoseRate(*test->design, test->options.variable);
        content.sweeps = test->sweeps;
        for (const Sweep& sweep : test->overlays) {
            const double value = shown.overlayValues[content.overlays.size()];
            content.overlays.emplace_back(qt(cat(replaceAll(shown.overlay, "_", " "), " ", brief(value, 6))),
                                          sweep);
        }
    } else if (finding) {
        content.sweeps = {finding->curve};
    }
    const bool swept = !test || test->done || test->stage == RangeTest::Stage::Trials;
    if (swept && shown.sweepsRate() && !content.sweeps.empty()) {
        content.rules = fastaiRules(content.sweeps.front());
    }
    return content;
}

void FinderPage::refresh() {
    // Drags and runs on the other page signal many times a second.
    if (!isVisible()) {
        return;
    }
    plot_->setContent(content(), shownTest());
    const std::optional<double> peak = plot_->content().suggestion.peak;
    const bool inUse = peak && std::abs(*peak - plot_->content().designValue.value_or(-1)) <= 1e-9 * *peak;
    use_->setVisible(peak.has_value());
    const std::optional<Finding>& finding = lab_.searches().finding();
    use_->setEnabled(!inUse && finding && finding->speaksFor(document_.plan()));
    use_->setText((inUse ? tr("Using %1") : tr("Use %1")).arg(qt(brief(peak.value_or(0), 6))));
    save_->setEnabled(shownTest() != nullptr);
    history_->setItems(titlesOf(lab_.searches().rangeTests()), lab_.searches().shownTest());
    verdict_->setText(verdict());
    offerNextSteps();
}

void FinderPage::offerNextSteps() {
    const RangeTest* test = shownTest();
    const bool holds = test && test->done && lab_.searches().finding()->speaksFor(document_.plan());
    const Suggestion found = holds ? test->suggestion : Suggestion();
    confirm_->setVisible(found.stepsToConfirm > 0);
    confirm_->setText(tr("Confirm") + waitText(document_.plan(), found.stepsToConfirm));
    remedy_->setVisible(!found.remedies.empty());
    if (!found.remedies.empty()) {
        const Remedy& remedy = found.remedies.front();
        remedy_->setText(tr("Use %1 at %2")
                             .arg(remedy.decay ? tr("decay %1").arg(qt(brief(*remedy.decay)))
                                               : qt(counted(remedy.steps, "step")),
                                  qt(brief(remedy.peak))));
    }
}

QString FinderPage::verdict() const {
    const std::optional<Finding>& finding = lab_.searches().finding();
    const RangeTest* test = shownTest();
    if (const auto seconds = measuredSeconds(document_.plan(), form_->options().steps); seconds && !finding) {
        return (form_->options().trials
                    ? tr("A sweep of this model takes about %1.")
                    : tr("This model is slow, so one quick sweep comes first. It takes about %1."))
            .arg(qt(timeSpan(*seconds)));
    }
    if (!finding || (test && test->failed)) {
        return {};
    }
    const Suggestion& found = finding->suggestion;
    if (test && !test->done) {
        const QString activity =
            std::array{tr("Training up to step %1…").arg(qt(grouped(test->options.from))), tr("Sweeping…"),
                       tr("Checking with trials of your schedule…")}
                .at(static_cast<std::size_t>(test->stage));
        return found.peak
                   ? tr("%1 So far %2 looks best; Stop keeps that.").arg(activity, qt(brief(*found.peak, 6)))
                   : activity;
    }
    if (const std::string change = finding->changeIn(document_.plan()); !change.empty()) {
        const std::string reason = whyNothingToFind(document_.plan(), form_->options());
        return stressed(tr("The design has another %1 than this test had.").arg(qt(change)),
                        reason.empty() ? tr("Press Find rate to test it as it is now.") : qt(reason + "."));
    }
    QString opening = test ? QString() : qt(finding->fileName) + ": ";
    if (test && test->options != form_->options()) {
        opening = tr("Press Find rate to use the new options. ");
    } else if (test && test->options.from > 0) {
        opening = tr("After step %1: ").arg(qt(grouped(test->options.from)));
    }
    const QString reason = qt(found.reason) + (test ? QString() : curveNotices_);
    if (!found.peak) {
        return stressed(opening + tr("No suggestion."), reason);
    }
    const QString what = plot_->content().ofRate ? tr("peak") : plot_->content().valueLabel.toLower();
    return stressed(opening + (found.confirmed ? tr("Confirmed %1 %2%3, good from %4 to %5.")
                                               : tr("Suggested %1 %2%3, good from %4 to %5."))
                                  .arg(what, qt(brief(*found.peak, 6)), plot_->content().whoseRate,
                                       qt(brief(found.low, 6)), qt(brief(found.high, 6))),
                    reason);
}

void FinderPage::use(double value) {
    plot_->attempt([&] {
        const Variable variable = findVariable(
            document_.plan(), lab_.searches().finding() ? lab_.searches().finding()->variable : "lr");
        document_.edit(variable.channel == Channel::Lr ? tr("Set Peak")
                                                       : tr("Set %1").arg(qt(variable.label)),
                       variable.set(document_.plan(), value));
    });
}

} // namespace lrlab::ui
