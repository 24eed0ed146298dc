#include "ui/groups/spread_dialog.h"

#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/splits.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

#include <QApplication>

#include <numeric>

namespace lrlab::ui {

SpreadDialog::SpreadDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), base_(document.sharedPlan()), groups_(document.selectedGroups()),
      form_(new Form(QBoxLayout::TopToBottom, this)), summary_(makeLabel("muted")) {
    setWindowTitle(tr("Spread Rates"));
    summary_->setObjectName("spreadSummary");
    summary_->setWordWrap(true);
    QPushButton* accept =
        makeButton("acceptSpread", "primary", tr("Spread"), tr("Gives the groups these rates"));
    QPushButton* cancel = makeButton("cancelSpread", "", tr("Cancel"), tr("Closes this and changes nothing"));
    accept->setDefault(true);
    connect(accept, &QPushButton::clicked, this, &QDialog::accept);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 16, 16, 14}, 12, this);
    column->addWidget(form_);
    column->addWidget(summary_, 1);
    column->addLayout(makeButtonRow({cancel, accept}));
    setMinimumWidth(fontMetrics().averageCharWidth() * 50);

    if (base_->groups.size() == 1) {
        base_ = makePlan(splitByBlock(*base_));
    }
    if (groups_.size() < 2) {
        groups_.resize(base_->groups.size());
        std::iota(groups_.begin(), groups_.end(), 0);
    }
    if (groups_.size() < 2) {
        throw InputError("model", "it has one layer, so there is nothing to spread rates over");
    }
    double highest = 0;
    for (const std::size_t group : groups_) {
        highest = std::max(highest, base_->peakRate(group));
    }
    highest = highest > 0 ? highest : 1e-3;
    const double first = base_->peakRate(groups_.front());
    const std::optional<double> decay = layerDecayOf(base_->project);
    apply({.byBlock = decay.has_value(),
           .first = first > 0 && first < highest ? first : roundToDigits(highest / 10, 12),
           .last = highest,
           .factor = decay.value_or(Settings().factor)});
}

Project SpreadDialog::spread(const Settings& settings) const {
    if (!settings.byBlock) {
        return spreadRates(*base_, groups_, settings.first, settings.last);
    }
    Project project = base_->project;
    for (Group& group : project.groups) {
        group.lrScale = 1;
    }
    return withDesignPeak(*makePlan(withLayerDecay(std::move(project), settings.factor)), settings.last);
}

void SpreadDialog::apply(const Settings& settings) {
    document_.preview(spread(settings));
    settings_ = settings;
    const auto number = [&](const char* id, const QString& label, const QString& help,
                            double Settings::* field) {
        return FormRow{.id = id,
                       .label = label,
                       .help = help,
                       .value = qt(brief(settings.*field, 12)),
                       .explained = true,
                       .commit = [this, field](const QString& text) {
                           Settings changed = settings_;
                           changed.*field = typedNumber(text.toStdString(), Bounds::above(0));
                           apply(changed);
                       }};
    };
    const auto name = [&](std::size_t group) { return qt(base_->groups[group].name); };
    form_->setRows(
        {{.id = "spread.method",
          .type = FormRow::Type::Choice,
          .label = tr("Method"),
          .help = tr("How the rate grows from the first group to the last."),
          .value = settings.byBlock ? "block" : "range",
          .choices = {{"range", tr("Range, first to last"),
                       tr("The same ratio from each group to the next.")},
                      {"block", tr("Factor per block"),
                       tr("Layer decay, as in ULMFiT, BEiT and timm. It stays a setting of the project.")}},
          .commit =
              [this](const QString& method) {
                  Settings changed = settings_;
                  changed.byBlock = method == "block";
                  apply(changed);
              }},
         settings.byBlock
             ? number("spread.factor", tr("Factor"), tr("Each block gets this share of the next one's rate."),
                      &Settings::factor)
             : number("spread.first", tr("First peak"), tr("Of %1.").arg(name(groups_.front())),
                      &Settings::first),
         number("spread.last", tr("Last peak"),
                settings.byBlock ? tr("Of the group nearest the output.")
                                 : tr("Of %1.").arg(name(groups_.back())),
                &Settings::last)});

    // Layer decay may have split the groups anew.
    const Plan& plan = document_.plan();
    QStringList peaks;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        if (i < 3 || i + 3 >= plan.groups.size()) {
            peaks << qt(cat(plan.groups[i].name, " ", brief(plan.peakRate(i))));
        } else if (i == 3) {
            peaks << "…";
        }
    }
    summary_->setText(peaks.join("  ·  "));
}

void SpreadDialog::done(int result) {
    if (result == Accepted) {
        // A field commits when it loses the focus.
        setFocus();
        if (!form_->firstError().isEmpty()) {
            return;
        }
        document_.commitPreview(tr("Spread Rates"));
    } else {
        form_->setRows({});
        document_.cancelPreview();
    }
    QDialog::done(result);
}

} // namespace lrlab::ui
