#include "ui/panels/design_rows.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/schema/field_text.h"
#include "ui/qt_text.h"

namespace lrlab::ui {
namespace {

using Type = FormRow::Type;
using Place = std::function<Project(std::optional<Spec>)>;

/// A longer list is summed up, since a line of text cannot show it.
constexpr std::size_t mostListedValues = 32;

QList<FormRow::Choice> choicesOf(const Registry& registry) {
    QList<FormRow::Choice> choices;
    for (const Kind* kind : registry) {
        choices.append({qt(kind->name), qt(kind->label), qt(kind->help)});
    }
    return choices;
}

/// Describes the rows for one plan. Their callbacks hold that plan, and are replaced when it changes.
class RowMaker {
public:
    RowMaker(Document& document, bool everything)
        : document_(document), plan_(document.sharedPlan()), group_(document.selectedGroup()),
          everything_(everything) {}

    std::vector<FormRow> rows() {
        addTask();
        addOptimizer();
        for (const Channel channel : {Channel::Lr, Channel::Momentum, Channel::WeightDecay, Channel::Beta2}) {
            addChannel(channel);
        }
        return std::move(rows_);
    }

private:
    void add(FormRow row, const QString& what, const std::function<Project(const std::string&)>& edited) {
        row.commit = [document = &document_, what, edited](const QString& text) {
            document->edit(QObject::tr("Change %1").arg(what), edited(text.toStdString()));
        };
        rows_.push_back(std::move(row));
    }

    void addHeading(const QString& id, const QString& title, bool groupsOwn = false) {
        const QString owner = groupsOwn ? " · " + qt(plan_->groups[group_].name) : "";
        rows_.push_back({.id = id + ":heading", .type = Type::Heading, .label = title.toUpper() + owner});
    }

    void addFields(const QString& prefix, const Spec& spec, const Place& place) {
        for (const Field& field : spec.kind().fields) {
            const bool moot = field.name == "steps_per_epoch" && plan_->project.data;
            if ((field.advanced && !everything_ && !spec.given().contains(field.name)) || moot) {
                continue;
            }
            FormRow row{.id = prefix + qt(field.name),
                        .label = qt(field.label),
                        .help = qt(field.help),
                        .placeholder = qt(field.placeholder)};
            const auto* list = std::get_if<Numbers>(spec.find(field.name));
            if (list && list->size() > mostListedValues) {
                row.placeholder = qt(counted(std::ssize(*list), "value"));
            } else {
                row.value = qt(fieldText(spec, field));
            }
            for (const std::string& choice : field.choices) {
                row.choices.append({qt(choice), sentence(qt(choice)), {}});
            }
            if (field.type == FieldType::Flag || field.type == FieldType::Choice) {
                row.type = field.type == FieldType::Flag ? Type::Flag : Type::Choice;
            }
            add(row, qt(field.label), [spec, field = &field, place](const std::string& text) {
                return place(withFieldText(spec, *field, text));
            });
        }
    }

    /// A choice among a registry's kinds, or none, and then the chosen kind's fields.
    void addOptional(const QString& id, const QString& label, const Registry& registry,
                     const std::optional<Spec>& spec, const Place& place) {
        FormRow row{.id = id + ".kind",
                    .type = Type::Choice,
                    .label = label,
                    .value = "none",
                    .choices = choicesOf(registry)};
        row.choices.append(
            {"none", QObject::tr("None"), QObject::tr("For a project that only describes a schedule.")});
        if (spec) {
            row.value = qt(spec->kind().name);
            row.help = qt(spec->kind().help);
        }
        add(row, label, [spec, registry = &registry, place](const std::string& name) {
            if (name == "none") {
                return place(std::nullopt);
            }
            const Spec fresh(findKind(*registry, name));
            return place(spec ? carryOver(*spec, fresh) : fresh);
        });
        if (spec) {
            addFields(id + '.', *spec, place);
        }
    }

    void addTask() {
        const Project& project = plan_->project;
        addHeading("task", QObject::tr("Task"));
        addOptional("model", QObject::tr("Model"), modelKinds(), project.model,
                    [plan = plan_](std::optional<Spec> model) { return withModel(*plan, std::move(model)); });
        if (!project.model || modelKind(*project.model).needsData) {
            addOptional(
                "data", QObject::tr("Data"), dataSources(), project.data,
                [plan = plan_](std::optional<Spec> data) { return withData(*plan, std::move(data)); });
        }
        const QString help = QObject::tr("Such as 3 epochs, or 500 steps. It is now %1.")
                                 .arg(qt(counted(plan_->timeline.steps, "step")));
        add({.id = "length",
             .label = QObject::tr("Length"),
             .help = help,
             .value = qt(project.length.label())},
            QObject::tr("Length"), [plan = plan_](const std::string& text) {
                // A bare number keeps the unit that the field showed.
                const auto bare = parseNumber(text);
                const auto length =
                    bare ? Duration::of(*bare, plan->project.length.unit()) : Duration::parse(text);
                if (!length || length->unit() == Duration::Unit::Percent) {
                    throw InputError("",
                                     "expected a length such as 3 epochs or 500 steps, got " + quote(text));
                }
                Project edited = plan->project;
                edited.length = *length;
                return edited;
            });
        addFields({}, project.settings, [plan = plan_](std::optional<Spec> settings) {
            Project edited = plan->project;
            edited.settings = std::move(settings).value_or(edited.settings);
            return edited;
        });
    }

    const Group* explicitGroup() const {
        return plan_->project.groups.empty() ? nullptr : &plan_->project.groups[group_];
    }

    void addOptimizer() {
        const Spec& optimizer = plan_->groups[group_].optimizer;
        const auto place = [plan = plan_, group = group_](const Spec& spec) {
            return withOptimizer(plan->project, group, spec);
        };
        addHeading("optimizer", QObject::tr("Optimizer"), explicitGroup() && explicitGroup()->optimizer);
        add({.id = "optimizer.kind",
             .type = Type::Choice,
             .label = QObject::tr("Kind"),
             .help = qt(optimizer.kind().help),
             .value = qt(optimizer.kind().name),
             .choices = choicesOf(optimizerKinds())},
            QObject::tr("Optimizer"), [optimizer, place](const std::string& name) {
                // Whether decay is decoupled is what tells Adam from AdamW.
                return place(carryOver(optimizer.with("decoupled", std::nullopt),
                                       Spec(findKind(optimizerKinds(), name))));
            });
        addFields("optimizer.", optimizer, [optimizer, place](const std::optional<Spec>& spec) {
            return place(spec.value_or(optimizer));
        });
    }

    void addChannel(Channel channel) {
        const PlannedCurve* curve = plan_->curve(group_, channel);
        if (!curve || (channel == Channel::Beta2 && !curve->given && !everything_)) {
            return;
        }
        const QString id = channelName(channel);
        const auto place = [plan = plan_, group = group_, channel](const Spec& spec) {
            return withCurve(plan->project, group, channel, spec);
        };
        addHeading(id, channelLabel(channel), explicitGroup() && explicitGroup()->curves[channel]);
        if (channel == Channel::Lr || channel == Channel::Momentum || everything_ ||
            !isConstant(curve->spec)) {
            Registry kinds = curveKinds();
            std::erase_if(kinds, [&](const Kind* kind) {
                return channel != Channel::Momentum && behaviour(Spec(*kind)).followsRate;
            });
            add({.id = id + ".kind",
                 .type = Type::Choice,
                 .label = QObject::tr("Kind"),
                 .help = qt(curve->spec.kind().help),
                 .value = qt(curve->spec.kind().name),
                 .choices = choicesOf(kinds)},
                channelLabel(channel), [plan = plan_, curve, place](const std::string& name) {
                    return place(
                        convertCurve(curve->spec, plan->context(*curve), findKind(curveKinds(), name)));
                });
        }
        addFields(id + '.', curve->spec, [curve, place](const std::optional<Spec>& spec) {
            return place(spec.value_or(curve->spec));
        });
        if (const std::string notice = curveNotice(curve->spec, plan_->context(*curve)); !notice.empty()) {
            rows_.push_back({.id = id + ":notice", .type = Type::Note, .label = sentence(qt(notice)) + '.'});
        }
    }

    Document& document_;
    PlanPtr plan_;
    std::size_t group_;
    bool everything_;
    std::vector<FormRow> rows_;
};

} // namespace

std::vector<FormRow> designRows(Document& document, bool everything) {
    return RowMaker(document, everything).rows();
}

} // namespace lrlab::ui
