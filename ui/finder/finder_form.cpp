#include "ui/finder/finder_form.h"

#include "core/base/input_error.h"
#include "core/experiments/finder_budget.h"
#include "core/project/run_cost.h"
#include "core/schema/field_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/budget_row.h"
#include "ui/widgets/variable_choices.h"

namespace lrlab::ui {
namespace {

using Text = const std::string&;

Step typedCount(Text text) {
    return std::llround(typedNumber(text, Bounds::between(0, limits::wholeNumber)));
}

bool canOverlay(const Variable& variable) {
    return variable.name == "batch_size" || (variable.channel && variable.channel != Channel::Lr);
}

} // namespace

FinderForm::FinderForm(const Document& document, QWidget* parent)
    : QWidget(parent), document_(document),
      lines_{new Form(QBoxLayout::LeftToRight), new Form(QBoxLayout::LeftToRight),
             new Form(QBoxLayout::LeftToRight)},
      more_(makeButton("finderOptions", "link", tr("More options"),
                       tr("The scale, the loss, seeds, trials, overlays and the step to start from"))) {
    QBoxLayout* first = makeBox(QBoxLayout::LeftToRight, {}, 8);
    first->addWidget(lines_[0], 1);
    first->addWidget(more_, 0, Qt::AlignTop);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {14, 10, 14, 0}, 5, this);
    column->addLayout(first);
    for (Form* line : {lines_[1], lines_[2]}) {
        column->addWidget(line);
        line->hide();
    }
    connect(more_, &QPushButton::clicked, this, [this] {
        const bool folded = lines_[1]->isHidden();
        lines_[1]->setVisible(folded);
        lines_[2]->setVisible(folded);
        more_->setText(folded ? tr("Fewer options") : tr("More options"));
    });
    refresh();
}

void FinderForm::unfold() {
    if (lines_[1]->isHidden()) {
        more_->click();
    }
}

void FinderForm::setOptions(const SweepOptions& options) {
    options_ = checkSweep(options);
    refresh();
}

void FinderForm::refresh() {
    const Plan& plan = document_.plan();
    if (options_.variable != "lr" && !variableNamed(plan, options_.variable)) {
        options_ = withSweptVariable(options_, {.name = "lr"});
    }
    if (!variableNamed(plan, options_.overlay)) {
        options_.overlay.clear();
        options_.overlayValues.clear();
    }
    constexpr double longWait = 45;
    if (const bool slow = measuredSeconds(plan, leastUsualBudget).value_or(0) > longWait;
        slow != std::exchange(quickFirst_, slow)) {
        options_.seeds = slow ? 1 : SweepOptions().seeds;
        options_.trials = !slow;
    }
    lines_[0]->setRows(rangeRows());
    lines_[1]->setRows(readingRows());
    lines_[2]->setRows(comparisonRows());
}

FormRow FinderForm::row(const char* id, const QString& label, const QString& help, const QString& value,
                        const Setter& set, const QList<FormRow::Choice>& choices) {
    return {.id = QString("finder.") + id,
            .type = choices.isEmpty() ? FormRow::Type::Text : FormRow::Type::Choice,
            .label = label,
            .help = help,
            .value = value,
            .choices = choices,
            .commit = [this, set](const QString& text) {
                SweepOptions changed = options_;
                set(changed, text.toStdString());
                setOptions(changed);
                emit edited();
            }};
}

std::vector<FormRow> FinderForm::rangeRows() {
    std::vector rows{
        row(
            "sweep", tr("Sweep"),
            tr("What rises from step to step. With one group's rate, the other groups are held still."),
            qt(options_.variable),
            [this](SweepOptions& sweep, Text name) {
                sweep = withSweptVariable(sweep, findVariable(document_.plan(), name));
                if (sweep.overlay == name) {
                    sweep.overlay.clear();
                    sweep.overlayValues.clear();
                }
            },
            variableChoices(document_.plan(),
                            [](const Variable& variable) { return variable.channel.has_value(); })),
        row("start", tr("From"), tr("The lowest value of the sweep."), qt(brief(options_.start, 12)),
            [](SweepOptions& sweep, Text text) { sweep.start = typedNumber(text, Bounds::atLeast(0)); }),
        row("end", tr("To"),
            tr("The highest value. Until you set it, a rate goes further if the loss has not turned up."),
            qt(brief(options_.end, 12)),
            [](SweepOptions& sweep, Text text) {
                sweep.end = typedNumber(text, Bounds::above(0));
                sweep.mayWiden = false;
            }),
        row("steps", tr("Steps"), tr("Training steps from the lowest value to the highest."),
            QString::number(options_.steps),
            [](SweepOptions& sweep, Text text) { sweep.steps = typedCount(text); })};
    rows.front().stretch = 2;
    const Plan& plan = document_.plan();
    SweepOptions usual = options_;
    usual.budget.reset();
    rows.push_back(budgetRow("finder.budget", options_.budget, plan.task ? budgetOf(plan, usual) : 0,
                             [this](std::optional<Duration> budget) {
                                 SweepOptions changed = options_;
                                 changed.budget = budget;
                                 changed.trials |= budget.has_value();
                                 if (budget) {
                                     budgetOf(document_.plan(), changed);
                                 }
                                 setOptions(changed);
                                 emit edited();
                             }));
    return rows;
}

std::vector<FormRow> FinderForm::readingRows() {
    return {
        row("scale", tr("Scale"), tr("Whether the value grows by a factor or by an amount at each step."),
            options_.logarithmic ? "log" : "linear",
            [](SweepOptions& sweep, Text scale) { sweep.logarithmic = scale == "log"; },
            {{"log", tr("Log")}, {"linear", tr("Linear")}}),
        row("loss", tr("Loss"),
            tr("The validation loss is smoother and shows overfitting, and takes longer."),
            options_.byValidation ? "validation" : "training",
            [](SweepOptions& sweep, Text loss) { sweep.byValidation = loss == "validation"; },
            {{"training", tr("Training")}, {"validation", tr("Validation")}}),
        row("stop-factor", tr("Stop factor"),
            tr("A sweep ends once the loss has climbed from its lowest this many times as far as it had "
               "fallen."),
            qt(brief(options_.stopFactor, 12)),
            [](SweepOptions& sweep, Text text) { sweep.stopFactor = typedNumber(text, Bounds::atLeast(1)); }),
        row("seeds", tr("Seeds"), tr("How many sweeps make the band."), QString::number(options_.seeds),
            [](SweepOptions& sweep, Text text) { sweep.seeds = typedCount(text); })};
}

std::vector<FormRow> FinderForm::comparisonRows() {
    QList<FormRow::Choice> overlays = variableChoices(document_.plan(), [this](const Variable& variable) {
        return canOverlay(variable) && variable.name != options_.variable;
    });
    overlays.prepend({"", tr("Nothing")});
    Strings values;
    std::ranges::transform(options_.overlayValues, std::back_inserter(values),
                           [](double value) { return brief(value, 12); });
    std::vector rows{
        row(
            "overlay", tr("Overlay"), tr("Draws a further sweep for each of several values of this."),
            qt(options_.overlay),
            [this](SweepOptions& sweep, Text name) {
                const auto variable = variableNamed(document_.plan(), name);
                sweep.overlay = name;
                sweep.overlayValues =
                    variable ? valuesToTry(*variable, variable->spacing, variable->low, variable->high, 3)
                             : Numbers();
            },
            overlays),
        row("values", tr("Values"), tr("The values to overlay, separated by commas."), qt(join(values, ", ")),
            [this](SweepOptions& sweep, Text text) {
                sweep.overlayValues =
                    typedValues(findVariable(document_.plan(), sweep.overlay), document_.plan(), text);
            }),
        row("from-step", tr("After step"),
            tr("The design is first trained this far, such as 500 or 30%, and the sweeps go on from there."),
            QString::number(options_.from),
            [this](SweepOptions& sweep, Text text) {
                const Timeline& timeline = document_.plan().timeline;
                sweep.from = text.empty() ? 0 : typedDuration(text).steps(timeline, "");
                if (sweep.from > timeline.steps) {
                    throw InputError("", cat("the design has only ", counted(timeline.steps, "step")));
                }
            }),
        row("trials", tr("Run trials"),
            tr("Checks the sweeps with runs of your own schedule, as long as the budget allows."),
            options_.trials ? "true" : "false",
            [](SweepOptions& sweep, Text on) { sweep.trials = on == "true"; })};
    rows[1].enabled = !options_.overlay.empty();
    rows[3].type = FormRow::Type::Flag;
    return rows;
}

} // namespace lrlab::ui
