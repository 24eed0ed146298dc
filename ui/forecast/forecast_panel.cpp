#include "ui/forecast/forecast_panel.h"

#include "core/analysis/seed_results.h"
#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "core/forecast/best_schedule.h"
#include "core/forecast/questions.h"
#include "core/forecast/teaching_runs.h"
#include "core/lab/forecast_cards.h"
#include "core/project/edits.h"
#include "core/tables/cell_number.h"
#include "ui/base/qt_text.h"
#include "ui/forecast/source_list.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/budget_row.h"

#include <QLineEdit>

namespace lrlab::ui {
namespace {

QLabel* makeParagraph(const char* name, const char* role) {
    QLabel* label = makeLabel(role);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

void say(QLabel& label, const QString& text) {
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

QString fitText(const Lab& lab) {
    if (const Predictor* predictor = lab.forecaster().predictor()) {
        const bool hasLog =
            std::ranges::any_of(predictor->runFits(), [](const RunFit& one) { return !one.run->plan; });
        return (predictor->runFits().size() > 1
                    ? QObject::tr("Each figure is the error on that run when it is left out of the fit.")
                    : QObject::tr(
                          "The figure is the error on its last 30% when that is left out of the fit.")) +
               (hasLog ? ' ' + QObject::tr("Logs are taken to have had the design's weight decay, %1.")
                                   .arg(qt(brief(regimeOf(*lab.runs().design()).decay.peak())))
                       : QString());
    }
    if (std::ranges::any_of(lab.runs(), &RunEntry::teaches)) {
        return {};
    }
    return std::ranges::any_of(lab.runs(), canTeach)
               ? QObject::tr("Tick runs of the same model that differ only in their rates. One with a decay "
                             "teaches most.")
               : QObject::tr("Drop the logs of your model's runs on the window. Their losses forecast that "
                             "of any design, as you drag it.");
}

} // namespace

ForecastPanel::ForecastPanel(Document& document, Lab& lab, QWidget* parent)
    : QScrollArea(parent), document_(document), lab_(lab), sources_(new SourceList(lab)),
      fit_(makeParagraph("forecastFit", "muted")), teach_(makeButton("trainShortRuns", "link", {}, {})),
      loss_(makeParagraph("forecastLoss", "")), warning_(makeParagraph("forecastWarning", "warning")),
      answers_(makeParagraph("forecastAnswers", "")), target_(new QLineEdit),
      arrival_(makeParagraph("forecastArrival", "")) {
    setObjectName("forecastPanel");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    loss_->setTextFormat(Qt::RichText);
    auto* content = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {12, 12, 8, 8}, 6, content);
    column->addWidget(makeHeading(tr("Learn from")));
    column->addWidget(sources_);
    column->addWidget(fit_);
    column->addWidget(teach_, 0, Qt::AlignLeft);
    column->addSpacing(4);
    column->addWidget(loss_);
    column->addWidget(warning_);
    column->addWidget(uses_ = makeAnswers());
    column->addStretch(1);
    setWidget(content);

    connect(teach_, &QPushButton::clicked, this, &ForecastPanel::trainShortRuns);
    connect(target_, &QLineEdit::textChanged, this, &ForecastPanel::refreshAnswers);
    connect(&lab, &Lab::runsChanged, this, &ForecastPanel::refreshSources);
    connect(&lab.forecaster(), &Forecaster::changed, this, &ForecastPanel::refreshForecast);
    connect(&document, &Document::changed, this, &ForecastPanel::refreshForecast);
    connect(&document, &Document::lockChanged, this, &ForecastPanel::refreshAnswers);
}

QWidget* ForecastPanel::makeAnswers() {
    QPushButton* best = makeButton(
        "bestSchedule", "", tr("Best schedule"),
        tr("Makes what is still to come the rate that is forecast to end lowest. That can be undone"));
    QPushButton* pin = makeButton("pinForecast", "", tr("Pin"),
                                  tr("Keeps this forecast among the runs, to compare others with"));
    connect(best, &QPushButton::clicked, this, &ForecastPanel::takeBestSchedule);
    connect(pin, &QPushButton::clicked, this, [this] {
        const int number = pinForecast(lab_.runs(), *lab_.forecaster().forecast().result);
        emit notice(tr("The forecast is kept as #%1. Its card is under Train, and it has a row in Compare.")
                        .arg(number));
    });
    QBoxLayout* buttons = makeBox(QBoxLayout::LeftToRight, {}, 6);
    buttons->addWidget(best, 1);
    buttons->addWidget(pin);
    target_->setObjectName("forecastTarget");
    target_->setAccessibleName(tr("Loss to reach"));
    target_->setProperty("role", "field");
    target_->setPlaceholderText(tr("a loss"));
    QBoxLayout* asking = makeBox(QBoxLayout::LeftToRight, {}, 6);
    asking->addWidget(makeLabel("", tr("When is it at")));
    asking->addWidget(target_, 1);
    auto* uses = new QWidget;
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 8, uses);
    column->addLayout(buttons);
    column->addWidget(answers_);
    column->addLayout(asking);
    column->addWidget(arrival_);
    return uses;
}

Step ForecastPanel::stepsTaken() const {
    // A design may differ from its run in trifles, and then is not locked.
    return document_.lockedSteps() > 0
               ? document_.lockedSteps()
               : lab_.forecaster().predictor()->stepsTakenOf(regimeOf(document_.plan()));
}

void ForecastPanel::showEvent(QShowEvent*) { refreshForecast(); }

void ForecastPanel::refreshSources() {
    if (!isVisible()) {
        return;
    }
    sources_->refresh();
    say(*fit_, fitText(lab_));
    const Plan& design = document_.plan();
    const bool hasFit = lab_.forecaster().forecast().result != nullptr;
    const bool isTeaching = std::ranges::any_of(
        lab_.runs(), [](const RunEntry& one) { return one.teaches && one.isTrainingHere(); });
    teach_->setVisible(design.task && learnsFromData(design.project.model) && !isTeaching);
    teach_->setText(hasFit ? tr("Train two more short runs") : tr("Train three short runs"));
    if (design.task) {
        const Step steps = design.timeline.steps * (hasFit ? 3 : 4) / 8;
        teach_->setToolTip(tr("Those that would teach the forecast most: about %1 in all%2")
                               .arg(qt(counted(steps, "step")), waitText(design, steps)));
    }
}

void ForecastPanel::refreshForecast() {
    if (!isVisible()) {
        return;
    }
    const auto& [result, refusal, notices] = lab_.forecaster().forecast();
    QStringList warnings;
    if (result) {
        const auto lastOf = [own = result](std::string_view name) {
            return qt(lossText(own->series(name).values().back()));
        };
        say(*loss_, stressed(tr("It ends near %1.").arg(lastOf(metric::forecast)),
                             tr("Nine times in ten, its %1 loss would end from %2 to %3.")
                                 .arg(result->forecast->isValidated ? tr("validation") : tr("training"),
                                      lastOf(metric::forecastLow), lastOf(metric::forecastHigh))));
        if (result->forecast->unseenFrom) {
            warnings << tr("No run went above %1, and a forecast cannot foresee divergence.")
                            .arg(qt(brief(lab_.forecaster().predictor()->highestPeak())));
        }
    } else {
        say(*loss_, refusal.empty() ? QString() : stressed(tr("No forecast."), sentence(qt(refusal)) + '.'));
    }
    std::ranges::for_each(notices, [&](const std::string& text) { warnings << sentence(qt(text)) + '.'; });
    say(*warning_, warnings.join('\n'));
    uses_->setVisible(result != nullptr);
    // The rest waits for the end of a drag.
    answers_->setEnabled(!document_.previewing());
    arrival_->setEnabled(!document_.previewing());
    if (!document_.previewing()) {
        refreshSources();
        refreshAnswers();
    }
}

void ForecastPanel::refreshAnswers() {
    if (!isVisible() || !lab_.forecaster().forecast().result) {
        return;
    }
    const Questions questions(*lab_.forecaster().predictor(), document_.plan(), stepsTaken());
    QStringList answers{qt(questions.cooldownGain()), qt(questions.cooldownLength()),
                        qt(questions.twiceTheSteps())};
    if (stepsTaken() == 0 && std::ranges::any_of(lab_.forecaster().predictor()->runFits(),
                                                 [](const RunFit& one) { return one.run->isInProgress; })) {
        answers.prepend(tr("No run in progress has followed this design, so all of this is for a new run."));
    }
    answers.removeAll(QString());
    answers_->setText(answers.join("\n\n"));
    const std::string typed = target_->text().trimmed().toStdString();
    const CellNumber number = cellNumber(typed);
    const std::optional<double> target =
        number.withComma && typed.find(',') != std::string::npos ? number.withComma : number.withPoint;
    say(*arrival_, target && std::isfinite(*target)
                       ? qt(questions.arrivalAt(*target))
                       : (typed.empty() ? QString() : tr("Type a loss, such as 2.5.")));
}

void ForecastPanel::trainShortRuns() try {
    const Forecaster& forecaster = lab_.forecaster();
    std::vector<Fork> runs;
    for (const PlanPtr& plan :
         teachingRunsFor(document_.plan(), forecaster.forecast().result ? forecaster.predictor() : nullptr)) {
        runs.push_back({plan, cat(counted(plan->timeline.steps, "step"), " at ", brief(designPeak(*plan)))});
    }
    lab_.forks().trainBeside(runs);
    for (const RunEntry& entry : lab_.runs()) {
        if (std::ranges::count(runs, entry.result->plan, &Fork::plan) > 0) {
            lab_.runs().editCard(entry.number, [](RunCard& card) { card.teaches = true; });
        }
    }
} catch (const std::exception& error) {
    emit problem(tr("Could not train short runs: %1").arg(qt(causeOf(error))));
}

void ForecastPanel::takeBestSchedule() try {
    const BestSchedule best = bestScheduleOf(*lab_.forecaster().predictor(), document_.plan(), stepsTaken());
    if (best.project == document_.project()) {
        emit notice(qt(best.verdict()));
    } else {
        document_.edit(tr("Best Schedule"), best.project);
        emit undoOffered(qt(best.verdict()));
    }
} catch (const InputError& error) {
    emit problem(sentence(qt(error.what())) + '.');
}

} // namespace lrlab::ui
