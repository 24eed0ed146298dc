#include "ui/forms/row_list.h"

#include "core/base/input_error.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/field_row.h"

namespace lrlab::ui {
namespace {

/// Every step of a formula is checked, which beyond this would hold up the typing.
constexpr Step mostPreviewedSteps = 2'000'000;

} // namespace

QList<FormRow::Choice> choicesOf(const Registry& registry) {
    QList<FormRow::Choice> choices;
    for (const Kind* kind : registry) {
        choices.append({qt(kind->name), qt(kind->label), qt(kind->help)});
    }
    return choices;
}

RowList::RowList(Document& document, QWidget* panel, bool everything)
    : document_(document), panel_(panel), plan_(document.sharedPlan()), everything_(everything) {}

void RowList::add(FormRow row, const QString& what,
                  const std::function<Project(const std::string&)>& edited) {
    row.commit = [document = &document_, what, edited](const QString& text) {
        document->edit(QObject::tr("Change %1").arg(what), edited(text.toStdString()));
    };
    add(std::move(row));
}

void RowList::addKind(FormRow row, const QString& what, const Registry& registry, const Kind& kind,
                      const std::function<Project(const Kind&)>& edited) {
    row.type = row.sketch ? FormRow::Type::Gallery : FormRow::Type::Choice;
    row.help = qt(kind.help);
    row.value = qt(kind.name);
    row.choices = choicesOf(registry);
    add(row, what, [registry, edited](const std::string& name) { return edited(findKind(registry, name)); });
}

void RowList::addField(const QString& prefix, const Spec& spec, const Field& field, const Place& place) {
    FormRow row = fieldRow(prefix, spec, field);
    const auto edited = [kind = &spec.kind(), field = &field, place](const std::string& text) {
        return place(
            [&](const Spec& old) { return &old.kind() == kind ? withFieldText(old, *field, text) : old; });
    };
    if (field.name == "expr" || field.name == "formula") {
        const bool quick = plan_->timeline.steps <= mostPreviewedSteps;
        row.preview = [document = &document_, edited, spec, field = &field, quick](const QString& text) {
            checkSpec(withFieldText(spec, *field, text.toStdString()), "");
            if (quick) {
                document->preview(edited(text.toStdString()));
            }
        };
        row.abandon = [document = &document_] { document->cancelPreview(); };
    }
    add(row, qt(field.label), edited);
}

void RowList::addFields(const QString& prefix, const Spec& spec, const Place& place) {
    const bool hasBatches = plan_->project.described && plan_->project.described->batches > 0;
    for (const Field& field : spec.kind().fields) {
        const bool moot = (field.name == "steps_per_epoch" && (plan_->project.data || hasBatches)) ||
                          field.name == "spare_norms" || field.name == "layer_decay" || field.name == "ema" ||
                          field.type == FieldType::Points ||
                          (field.name == "gamma" && spec.find("mode") && spec.text("mode") != "exp_range" &&
                           !spec.given().contains("gamma"));
        const bool called = (field.name == "new_head" && spec.find("weights")) ||
                            ((field.name == "steps_per_epoch" || field.name == "clip_norm") && !plan_->task);
        if ((!field.advanced || everything_ || called || spec.given().contains(field.name)) && !moot) {
            addField(prefix, spec, field, place);
        }
    }
}

void RowList::addSetting(const char* name) {
    addField({}, plan_->project.settings, *settingsKind().findField(name),
             [plan = plan_](const Change& change) {
                 Project edited = plan->project;
                 edited.settings = change(edited.settings);
                 return edited;
             });
}

void RowList::addSharedHeading(const QString& id, const QString& title, bool own,
                               const std::function<Project(bool)>& setOwn) {
    FormRow row{.id = id + ":heading", .type = FormRow::Type::Heading, .label = title.toUpper()};
    if (plan_->groups.size() > 1) {
        const QString whose = groups().size() > 1 ? QObject::tr("%1 groups").arg(groups().size())
                                                  : qt(plan_->groups[group()].name);
        row.label += " · " + (own ? whose : QObject::tr("shared"));
        row.links = {
            own ? link(id + ":inherit", QObject::tr("Inherit"),
                       QObject::tr("Returns %1 to the project's").arg(whose),
                       QObject::tr("Inherit %1").arg(title), [setOwn] { return setOwn(false); })
                : link(id + ":override", QObject::tr("Override"),
                       QObject::tr("Gives %1 a copy to change apart from the other groups").arg(whose),
                       QObject::tr("Override %1").arg(title), [setOwn] { return setOwn(true); })};
    }
    add(row);
}

FormRow::Link RowList::link(const QString& id, const QString& text, const QString& help,
                            const QString& undoLabel, const std::function<Project()>& edited) const {
    return {id, text, help,
            [document = &document_, undoLabel, edited] { document->edit(undoLabel, edited()); }};
}

FormRow functionRow(const QString& id, const Surface& surface) {
    FormRow row{
        .id = id, .type = FormRow::Type::Choice, .label = QObject::tr("Function"), .value = "formula"};
    for (const SurfaceFunction& function : surfaceFunctions()) {
        row.choices.append({function.name, function.label, function.help});
        row.value = &function == surface.function() ? function.name : row.value;
    }
    row.choices.append({"formula", QObject::tr("Your formula"), QObject::tr("Any formula in x and y.")});
    row.help = std::ranges::find(row.choices, row.value, &FormRow::Choice::value)->help;
    return row;
}

void addFormulaRow(RowList& list, const QString& prefix) {
    list.addField(prefix, *list.plan()->project.model, *surfaceKind().findField("formula"),
                  [plan = list.plan()](const RowList::Change& change) {
                      Project project = plan->project;
                      project.model = change(*project.model);
                      // Emptied, it would turn into a built-in function under the user's hands.
                      if (!project.model->find("formula")) {
                          throw InputError("", "expected a formula in x and y, such as x^2 + 3*y^2");
                      }
                      return project;
                  });
}

} // namespace lrlab::ui
