#include "ui/transfer/export_form.h"

#include "core/export/config_export.h"
#include "core/project/patterns.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/forms/row_list.h"
#include "ui/forms/steps_calculator.h"

namespace lrlab::ui {
namespace {

using Type = FormRow::Type;

/// An empty field stands for the design's own count.
FormRow countRow(const char* id, const QString& label, const QString& help, std::optional<Step>& count,
                 std::optional<Step> designed) {
    return {.id = id,
            .label = label,
            .help = help,
            .value = count ? qt(grouped(*count)) : QString(),
            .placeholder = designed ? qt(grouped(*designed)) : QObject::tr("unknown"),
            .commit = [&count](const QString& text) {
                count =
                    text.trimmed().isEmpty() ? std::nullopt : std::optional(typedSteps(text.toStdString()));
            }};
}

FormRow patternRow(const GroupPlan& group, std::size_t index, ExportOptions& options) {
    const auto renamed = options.patterns.find(group.name);
    return {.id = QString("export.match[%1]").arg(index),
            .type = Type::WideText,
            .label = qt(group.name),
            .help = QObject::tr(
                "Patterns for the names of this group's parameters in your model, such as encoder.*, *.bias"),
            .value = qt(join(renamed == options.patterns.end() ? group.match : renamed->second, ", ")),
            .commit = [&options, name = group.name](const QString& text) {
                options.patterns[name] = splitPatterns(text.toStdString());
                if (options.patterns[name].empty()) {
                    options.patterns.erase(name);
                }
            }};
}

} // namespace

std::vector<FormRow> exportRows(const PlanPtr& plan, ExportChoices& choices, QWidget* dialog,
                                const std::function<void()>& changed) {
    ExportOptions& options = choices.options;
    const auto count = [plan, &options, dialog, changed] {
        StepsCalculator::open(
            *plan,
            [&options, changed](const Timeline& run, Step accumulate) {
                options.accumulate = accumulate;
                options.steps = run.steps;
                options.stepsPerEpoch = run.stepsPerEpoch;
                changed();
            },
            dialog);
    };
    std::vector<FormRow> rows{
        {.id = "target",
         .type = Type::Choice,
         .label = QObject::tr("Export for"),
         .help = qt(findExportTarget(choices.target).help),
         .value = qt(choices.target),
         .choices = choicesOf(exportTargets()),
         .explained = true,
         .commit =
             [&choices](const QString& name) {
                 choices.target = name.toStdString();
                 // Leave to give something up is for one target at a time.
                 choices.options.approximate = false;
             }},
        {.id = "export:run",
         .type = Type::Heading,
         .label = QObject::tr("YOUR RUN"),
         .links = {{"export:count", QObject::tr("Count the steps…"),
                    QObject::tr("From rows, batch size, accumulation and devices"), count}}},
        countRow("export.steps", QObject::tr("Steps"),
                 QObject::tr("The optimizer updates in your run. The schedule keeps its shape."),
                 options.steps, plan->timeline.steps),
        countRow("export.accumulate", QObject::tr("Accumulate"),
                 QObject::tr("The batches whose gradients make one of your steps."), options.accumulate,
                 plan->project.settings.whole("accumulate")),
        {.id = "export.stepping",
         .type = Type::Choice,
         .label = QObject::tr("Stepped"),
         .help = QObject::tr(
             "When your loop steps the scheduler. Once an epoch, each curve becomes a staircase."),
         .value = options.perEpoch ? "epoch" : "update",
         .choices = {{"update", QObject::tr("per update"), {}}, {"epoch", QObject::tr("per epoch"), {}}},
         .commit = [&options](const QString& when) { options.perEpoch = when == "epoch"; }}};
    const TrainerFormat* trainer = trainerOfTarget(choices.target);
    if (options.perEpoch || options.stepsPerEpoch || (trainer && trainer->traits.countsEpochs)) {
        rows.push_back(countRow("export.epoch", QObject::tr("Epoch steps"),
                                QObject::tr("The optimizer updates in one of your epochs."),
                                options.stepsPerEpoch,
                                options.steps ? std::nullopt : plan->timeline.stepsPerEpoch));
    }
    if (trainer && trainer->traits.countsProcesses) {
        rows.push_back(
            {.id = "export.processes",
             .label = QObject::tr("Processes"),
             .help = QObject::tr("How many train together. Each of them steps the scheduler."),
             .value = options.answers.contains("processes") ? qt(options.answers.at("processes")) : "1",
             .commit = [&options](const QString& text) {
                 options.answers["processes"] = cat(typedSteps(text.toStdString()));
             }});
    }
    if (!plan->project.groups.empty() && !trainer) {
        rows.push_back(
            {.id = "export:model", .type = Type::Heading, .label = QObject::tr("GROUPS IN YOUR MODEL")});
        for (std::size_t i = 0; i < plan->groups.size(); ++i) {
            rows.push_back(patternRow(plan->groups[i], i, options));
        }
    }
    for (FormRow& row : rows) {
        if (row.commit) {
            row.commit = [take = row.commit, changed](const QString& text) {
                take(text);
                changed();
            };
        }
    }
    return rows;
}

} // namespace lrlab::ui
