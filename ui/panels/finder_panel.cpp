#include "ui/panels/finder_panel.h"

#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "core/schema/field_text.h"
#include "ui/plots/finder_plot.h"
#include "ui/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {
namespace {

/// True when the sweep of one plan also speaks for the other.
bool sameSweep(const Plan& a, const Plan& b) {
    const auto alike = [](const GroupPlan& x, const GroupPlan& y) {
        return x.match == y.match && x.stages.front().optimizer == y.stages.front().optimizer &&
               x.lrScale == y.lrScale && x.thawsAt == y.thawsAt;
    };
    return a.project.data == b.project.data && a.project.model == b.project.model &&
           std::ranges::equal(a.groups, b.groups, alike);
}

} // namespace

FinderPanel::FinderPanel(Document& document, const Lab& lab, QWidget* parent)
    : QWidget(parent), document_(document), lab_(lab), form_(new Form(QBoxLayout::LeftToRight)),
      plot_(new FinderPlot([this](double rate) { setPeak(rate); })), verdict_(makeLabel("")),
      use_(makeButton("useSuggestion", "primary", {},
                      tr("Scales the schedule to this peak, keeping the ratios between groups"))) {
    verdict_->setObjectName("verdict");
    verdict_->setWordWrap(true);
    verdict_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    QBoxLayout* options = makeBox(QBoxLayout::LeftToRight, {14, 10, 14, 0}, 0);
    options->addWidget(form_, 3);
    options->addStretch(2);
    QBoxLayout* answer = makeBox(QBoxLayout::LeftToRight, {14, 0, 14, 8}, 12);
    answer->addWidget(verdict_, 1);
    answer->addWidget(use_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 4, this);
    column->addLayout(options);
    column->addWidget(plot_, 1);
    column->addLayout(answer);

    setFocusProxy(plot_);

    connect(use_, &QPushButton::clicked, this, [this] { setPeak(suggested_); });
    connect(&document, &Document::changed, this, &FinderPanel::refresh);
    connect(&lab, &Lab::updated, this, &FinderPanel::refresh);
    refreshOptions();
}

void FinderPanel::refreshOptions() {
    const auto row = [this](const char* id, const QString& label, const QString& help, double value,
                            void (*set)(SweepOptions&, double)) {
        return FormRow{.id = id,
                       .label = label,
                       .help = help,
                       .value = qt(brief(value, 12)),
                       .commit = [this, set](const QString& text) {
                           SweepOptions edited = options_;
                           set(edited, typedNumber(text.toStdString(), Bounds::above(0)));
                           options_ = checkSweep(edited);
                           refreshOptions();
                       }};
    };
    form_->setRows(
        {row("finder.start", tr("From"), tr("The lowest rate of the sweep."), options_.start,
             [](SweepOptions& sweep, double rate) { sweep.start = rate; }),
         row("finder.end", tr("To"),
             tr("The highest rate. Until you set it, the sweep goes further if the loss has not turned up."),
             options_.end,
             [](SweepOptions& sweep, double rate) {
                 sweep.end = rate;
                 sweep.mayWiden = false;
             }),
         row("finder.steps", tr("Steps"), tr("Training steps from the lowest rate to the highest."),
             static_cast<double>(options_.steps), [](SweepOptions& sweep, double steps) {
                 sweep.steps = std::llround(std::min(steps, limits::wholeNumber));
             })});
    refresh();
}

void FinderPanel::showEvent(QShowEvent*) { refresh(); }

void FinderPanel::refresh() {
    // Drags and runs on the other page signal many times a second.
    if (!isVisible()) {
        return;
    }
    const RateFinder* finder = lab_.finder();
    const SweepOptions& shown = finder ? finder->options() : options_;
    FinderPlot::Content content{.lowestRate = shown.start,
                                .highestRate = shown.end,
                                .designPeak = designPeak(document_.plan()),
                                .hint = finder && !finder->done()
                                            ? tr("Starting…")
                                            : tr("Press Find rate to train briefly at ever higher rates")};
    if (finder) {
        content.sweep = finder->sweep();
    }
    if (finder && finder->done() && !finder->failure()) {
        content.suggestion = suggestPeak(content.sweep);
    }
    suggested_ = content.suggestion ? content.suggestion->peak.value_or(0) : 0;
    use_->setVisible(suggested_ > 0);
    use_->setEnabled(suggested_ != content.designPeak);
    use_->setText(
        (suggested_ == content.designPeak ? tr("Using %1") : tr("Use %1")).arg(qt(brief(suggested_))));
    verdict_->setText(verdict(content.suggestion));
    plot_->setContent(std::move(content));
}

QString FinderPanel::verdict(const std::optional<Suggestion>& suggestion) const {
    if (!suggestion) {
        return lab_.finder() && !lab_.finder()->done() ? tr("Raising the rate step by step…") : QString();
    }
    if (!sameSweep(*lab_.finderDesign(), document_.plan())) {
        return tr(
            "The task, optimizer or groups have changed since this sweep. Press Find rate for a new one.");
    }
    if (!suggestion->peak) {
        return tr("No suggestion. %1").arg(qt(suggestion->reason));
    }
    return tr("Suggested peak %1. %2 Click the plot for another.")
        .arg(qt(brief(*suggestion->peak)), qt(suggestion->reason));
}

void FinderPanel::setPeak(double peak) {
    try {
        document_.edit(tr("Set Peak"), withDesignPeak(document_.plan(), peak));
    } catch (const InputError& error) {
        verdict_->setText(qt(error.what()));
    }
}

} // namespace lrlab::ui
