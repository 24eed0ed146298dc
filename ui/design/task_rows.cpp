#include "core/base/input_error.h"
#include "core/models/surface.h"
#include "core/project/edits.h"
#include "core/project/resizing.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/design/design_rows.h"
#include "ui/forms/steps_calculator.h"
#include "ui/user_data/task_setup.h"

namespace lrlab::ui {
namespace {

void addSurfaceFields(RowList& list, const Spec& model, const RowList::Place& place) {
    const Surface surface(model);
    list.add(functionRow("model.name", surface), QObject::tr("Function"), [place](const std::string& name) {
        return place([&](const Spec& old) { return withFunction(old, functionNamed(name)); });
    });
    const auto add = [&](const char* name, bool wanted = true) {
        if (wanted) {
            list.addField("model.", model, *model.kind().findField(name), place);
        }
    };
    if (!surface.function()) {
        addFormulaRow(list, "model.");
    }
    add("condition", surface.isBowl());
    add("angle", surface.isBowl());
    add("start");
    list.rows().back().placeholder = qt(cat(surface.start().x, ", ", surface.start().y));
    add("noise");
    add("weights", list.showsEverything() || model.find("weights"));
}

/// A choice among a registry's kinds, or none, and then the chosen kind's fields.
void addOptional(RowList& list, TaskSetup& setup, const QString& id, const QString& label,
                 const Registry& registry, const std::optional<Spec>& spec,
                 Project (*with)(const Plan&, std::optional<Spec>)) {
    FormRow row{.id = id + ".kind",
                .type = FormRow::Type::Choice,
                .label = label,
                .value = "none",
                .choices = choicesOf(registry)};
    row.choices.append(
        {"none", QObject::tr("None"), QObject::tr("For a project that only describes a schedule.")});
    row.help = row.choices.last().help;
    if (spec) {
        row.value = qt(spec->kind().name);
        row.help = qt(spec->kind().help);
    }
    list.add(row, label, [plan = list.plan(), spec, registry = &registry, with](const std::string& name) {
        if (name == "none") {
            return keepingShape(*plan, with(*plan, std::nullopt));
        }
        const Spec fresh(findKind(*registry, name));
        return keepingShape(*plan, with(*plan, spec ? carryOver(*spec, fresh) : fresh));
    });
    // The user's own are chosen in a dialog, which makes the edit once the engine has looked at them.
    list.rows().back().commit = [setup = &setup, registry = &registry,
                                 edit = list.rows().back().commit](const QString& name) {
        const std::optional<Spec> chosen =
            name == "none" ? std::nullopt : std::optional(Spec(findKind(*registry, name.toStdString())));
        if (registry == &modelKinds() && isScript(chosen)) {
            setup->chooseScript();
        } else if (registry == &dataSources() && needsDescription(chosen, {})) {
            setup->chooseData(chosen);
        } else {
            edit(name);
        }
    };
    const RowList::Place place = [plan = list.plan(), spec, with](const RowList::Change& change) {
        return keepingShape(*plan, with(*plan, change(*spec)));
    };
    if (isSurface(spec)) {
        addSurfaceFields(list, *spec, place);
    } else if (&registry == &modelKinds() ? isScript(spec) : needsDescription(spec, {})) {
        addOwnRows(list, setup);
        for (const Field& field : spec->kind().fields) {
            const bool isOfRun =
                field.name == "batch_size" || field.name == "shuffle" || field.name == "weights";
            if (isOfRun &&
                (!field.advanced || list.showsEverything() || spec->given().contains(field.name))) {
                list.addField(id + '.', *spec, field, place);
            }
        }
    } else if (spec) {
        list.addFields(id + '.', *spec, place);
    }
}

Project withLengthText(Project project, const std::string& text) {
    // A bare number keeps the unit that the field showed, unless it is written in thousands.
    const bool inSteps = project.length.unit() == Duration::Unit::Steps || trim(text).ends_with(".000");
    const auto bare = inSteps ? std::nullopt : parseNumber(text);
    std::optional<Duration> length = bare ? Duration::of(*bare, project.length.unit()) : std::nullopt;
    try {
        length = bare ? length : typedDuration(text);
    } catch (const InputError&) {
        length.reset();
    }
    if (!length || length->unit() == Duration::Unit::Percent) {
        throw InputError("", "expected a length such as 3 epochs or 500 steps, got " + quote(text));
    }
    project.length = *length;
    return project;
}

Project withRun(const Plan& plan, const Timeline& run, Step accumulate) {
    Project project = plan.project;
    project.length = Duration::ofSteps(run.steps);
    if (!project.data) {
        project.settings = project.settings.with("steps_per_epoch", static_cast<double>(*run.stepsPerEpoch))
                               .with("accumulate", static_cast<double>(accumulate));
    }
    return keepingShape(plan, project);
}

} // namespace

void addTaskRows(RowList& list, TaskSetup& setup) {
    const PlanPtr& plan = list.plan();
    const Project& project = plan->project;

    addOptional(list, setup, "model", QObject::tr("Model"), modelKinds(), project.model, withModel);
    if (!project.model || modelKind(*project.model).needsData) {
        addOptional(list, setup, "data", QObject::tr("Data"), dataSources(), project.data, withData);
    }
    const QString help = QObject::tr("Such as 3 epochs, or 500 steps. It is now %1.")
                             .arg(qt(counted(plan->timeline.steps, "step")));
    list.add(
        {.id = "length", .label = QObject::tr("Length"), .help = help, .value = qt(project.length.label())},
        QObject::tr("Length"),
        [plan](const std::string& text) { return keepingShape(*plan, withLengthText(plan->project, text)); });
    const auto count = [document = &list.document(), panel = list.panel()] {
        StepsCalculator::open(
            document->plan(),
            [document](const Timeline& run, Step accumulate) {
                document->edit(QObject::tr("Change Length"), withRun(document->plan(), run, accumulate));
            },
            panel->window());
    };
    list.add({.id = "length:tools",
              .type = FormRow::Type::Links,
              .links = {{"countSteps", QObject::tr("Count the steps…"),
                         QObject::tr("From rows, batch size, accumulation and devices"), count}}});
    list.addFields({}, project.settings, [plan](const RowList::Change& change) {
        Project edited = plan->project;
        edited.settings = change(edited.settings);
        return keepingShape(*plan, edited);
    });
}

} // namespace lrlab::ui
