#include "ui/forms/steps_calculator.h"

#include "core/base/input_error.h"
#include "core/project/run_size.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {
namespace {

std::optional<Spec>& lastUsed() {
    static std::optional<Spec> size;
    return size;
}

Spec sizeOf(const Plan& plan) {
    // lrlab's own tasks drop the partial step, and most other training code keeps it.
    Spec size(runSizeKind(), {{"accumulate", plan.project.settings.number("accumulate")},
                              {"keep_last", !plan.project.data}});
    if (plan.project.data) {
        size = size.with("rows", static_cast<double>(plan.taskInfo.data.trainingRows))
                   .with("batch_size", plan.project.data->number("batch_size"));
    }
    const Duration& length = plan.project.length;
    return length.unit() == Duration::Unit::Epochs ? size.with("epochs", length.amount()) : size;
}

} // namespace

void StepsCalculator::open(const Plan& plan, Use use, QWidget* parent) {
    auto* dialog = new StepsCalculator(plan, std::move(use), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->QDialog::open();
}

StepsCalculator::StepsCalculator(const Plan& plan, Use use, QWidget* parent)
    : QDialog(parent), size_(lastUsed().value_or(sizeOf(plan))),
      form_(new Form(QBoxLayout::TopToBottom, this)), result_(makeLabel("")) {
    setWindowTitle(tr("Count the Steps"));
    result_->setObjectName("stepCount");
    result_->setWordWrap(true);
    QPushButton* accept = makeButton("useSteps", "primary", tr("Use"), tr("Makes this the run's length"));
    QPushButton* cancel = makeButton("cancelSteps", "", tr("Cancel"), tr("Closes this and changes nothing"));
    accept->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(accept, &QPushButton::clicked, this, [this, use = std::move(use)] {
        try {
            if (form_->firstError().isEmpty()) {
                use(timelineOfRun(size_), size_.whole("accumulate"));
                lastUsed() = size_;
                QDialog::accept();
            }
        } catch (const InputError& error) {
            report("error", sentence(qt(error.what())));
        }
    });
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 16, 16, 14}, 12, this);
    column->addWidget(form_);
    column->addWidget(result_, 1);
    column->addLayout(makeButtonRow({cancel, accept}));
    // It grows to hold an error.
    column->setSizeConstraint(QLayout::SetFixedSize);
    result_->setFixedWidth(fontMetrics().averageCharWidth() * 46);
    refresh();
    form_->findChild<QWidget*>("size.rows")->setFocus();
}

void StepsCalculator::refresh() {
    std::vector<FormRow> rows;
    for (const Field& field : runSizeKind().fields) {
        const auto take = [this, &field](const QString& text) {
            size_ = withFieldText(size_, field, text.toStdString());
            refresh();
        };
        rows.push_back({.id = "size." + qt(field.name),
                        .type = field.type == FieldType::Flag ? FormRow::Type::Flag : FormRow::Type::Text,
                        .label = qt(field.label),
                        .help = qt(field.help),
                        .value = qt(fieldText(size_, field)),
                        .explained = field.type == FieldType::Flag,
                        .commit = take,
                        .preview = take});
    }
    form_->setRows(rows);
    try {
        const Timeline run = timelineOfRun(size_);
        report("rule",
               qt(cat(counted(run.steps, "step"), ", at ", grouped(*run.stepsPerEpoch), " an epoch")));
    } catch (const InputError& error) {
        report("error", sentence(qt(error.what())));
    }
}

void StepsCalculator::report(const char* role, const QString& text) {
    setStyleProperty(result_, "role", role);
    result_->setText(text);
}

} // namespace lrlab::ui
