#include "ui/tune/tune_form.h"

#include "core/project/edits.h"
#include "core/tuning/tune_settings.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/budget_row.h"

#include <QMenu>

namespace lrlab::ui {

TuneForm::TuneForm(const Document& document, QWidget* parent)
    : QWidget(parent), document_(document),
      rivals_(makeButton("tuneRivals", "menu", {}, tr("Other optimizers to try, each at its own best peak"))),
      budget_(new Form(QBoxLayout::LeftToRight)) {
    QBoxLayout* ticks = makeBox(QBoxLayout::LeftToRight, {}, 10);
    ticks->addWidget(makeLabel("", tr("Vary")));
    ticks->addWidget(makeTick(shapeOption, tr("Shape"),
                              tr("Tries the usual shapes beside your own. The peak always varies.")));
    std::vector<TuneSetting> settings = tuneSettings();
    std::ranges::stable_partition(settings, &TuneSetting::isUsual);
    for (const TuneSetting& setting : settings) {
        ticks->addWidget(makeTick(setting.name, qt(setting.label), qt(setting.help)));
    }
    ticks->addStretch(1);
    QBoxLayout* limits = makeBox(QBoxLayout::LeftToRight, {}, 10);
    limits->addWidget(budget_, 1);
    limits->addWidget(rivals_, 0, Qt::AlignTop);
    limits->addStretch(2);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 5, this);
    column->addLayout(ticks);
    column->addLayout(limits);
    rivals_->setMenu(new QMenu(rivals_));
    connect(rivals_->menu(), &QMenu::aboutToShow, this, &TuneForm::listRivals);
    refresh();
}

QCheckBox* TuneForm::makeTick(const std::string& name, const QString& label, const QString& help) {
    auto* tick = ticks_[name] = new QCheckBox(label);
    tick->setObjectName("tune." + qt(name));
    tick->setToolTip(help);
    connect(tick, &QCheckBox::clicked, this, [this, name](bool on) { choose(options_.varied, name, on); });
    return tick;
}

void TuneForm::listRivals() {
    rivals_->menu()->clear();
    for (const Kind* kind : possibleRivals(document_.plan())) {
        QAction* action = rivals_->menu()->addAction(qt(kind->label));
        action->setObjectName("rival." + qt(kind->name));
        action->setCheckable(true);
        action->setChecked(std::ranges::count(options_.rivals, kind->name) > 0);
        connect(action, &QAction::triggered, this,
                [this, kind](bool on) { choose(options_.rivals, kind->name, on); });
    }
}

void TuneForm::choose(Strings& list, const std::string& name, bool chosen) {
    std::erase(list, name);
    if (chosen) {
        list.insert(std::ranges::lower_bound(list, name), name);
    }
    refresh();
    emit edited();
}

void TuneForm::setOptions(const TuneOptions& options) {
    options_ = options;
    refresh();
}

TuneOptions TuneForm::options() const {
    TuneOptions usable = options_;
    const Registry possible = possibleRivals(document_.plan());
    std::erase_if(usable.rivals, [&](const std::string& name) {
        return std::ranges::count(possible, name, &Kind::name) == 0;
    });
    return usable;
}

void TuneForm::refresh() {
    const Plan& plan = document_.plan();
    const Strings rivals = options().rivals;
    for (const auto& [name, tick] : ticks_) {
        tick->setChecked(options_.varies(name));
    }
    ticks_.at("ratio")->setVisible(trainedGroups(plan).size() > 1);
    ticks_.at("layer_decay")->setVisible(hasDepths(plan.project));
    Strings labels;
    for (const std::string& name : rivals) {
        labels.push_back(findKind(optimizerKinds(), name).label);
    }
    rivals_->setText(labels.empty()      ? tr("Add rivals")
                     : labels.size() > 2 ? qt(counted(std::ssize(labels), "rival"))
                                         : tr("Against %1").arg(qt(join(labels, ", "))));
    const Step usual = plan.task ? tuneBudget(plan, {.rivals = rivals}) : 0;
    budget_->setRows(
        {budgetRow("tune.budget", options_.budget, usual, [this](std::optional<Duration> budget) {
            TuneOptions changed = options();
            changed.budget = budget;
            if (budget && document_.plan().task) {
                checkTuning(document_.plan(), changed);
            }
            options_.budget = budget;
            refresh();
            emit edited();
        })});
}

} // namespace lrlab::ui
