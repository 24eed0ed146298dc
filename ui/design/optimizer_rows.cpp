#include "core/project/group_edits.h"
#include "core/project/rate_offer.h"
#include "ui/base/qt_text.h"
#include "ui/design/design_rows.h"

namespace lrlab::ui {
namespace {

/// Changes the optimizers of each of the groups.
Project withEach(const Plan& plan, const GroupIndices& groups,
                 const std::function<Optimizers(std::size_t)>& changed) {
    Project project = plan.project;
    for (const std::size_t group : groups) {
        project = withOptimizers(std::move(project), group, changed(group));
    }
    return project;
}

QString ruleText(const Spec& optimizer, const PlannedCurve& decay) {
    Strings lines = optimizerKind(optimizer).traits.rule;
    if (decay.curve.peak() > 0) {
        lines.insert(decaysItself(optimizer) ? lines.end() - 1 : lines.begin(), decayRule(optimizer));
    }
    if (isCautious(optimizer)) {
        lines.emplace_back("but only steps that descend");
    }
    return qt(join(lines, "\n"));
}

void addStage(RowList& list, std::size_t stage, bool withOptions) {
    const PlanPtr& plan = list.plan();
    const Spec& optimizer = optimizersOf(plan->project, list.group())[stage];
    const QString prefix = stage == 0 ? "optimizer." : QString("optimizer[%1].").arg(stage);
    const auto changeStages = [plan, groups = list.groups(),
                               stage](const std::function<void(Optimizers&)>& change) {
        return withEach(*plan, groups, [&](std::size_t group) {
            Optimizers optimizers = optimizersOf(plan->project, group);
            if (stage < optimizers.size()) {
                change(optimizers);
            }
            return optimizers;
        });
    };
    const RowList::Place place = [changeStages, stage](const RowList::Change& change) {
        return changeStages([&](Optimizers& optimizers) { optimizers[stage] = change(optimizers[stage]); });
    };
    if (stage > 0) {
        list.add({.id = prefix + ":heading",
                  .type = FormRow::Type::Heading,
                  .label = QObject::tr("THEN"),
                  .links = {list.link(prefix + ":remove", QObject::tr("Remove"),
                                      QObject::tr("Drops this switch of optimizer"),
                                      QObject::tr("Remove Switch"), [changeStages, stage] {
                                          return changeStages([&](Optimizers& optimizers) {
                                              optimizers.erase(optimizers.begin() +
                                                               static_cast<std::ptrdiff_t>(stage));
                                          });
                                      })}});
        list.addField(prefix, optimizer, *optimizer.kind().findField("at"), place);
    }
    list.addKind({.id = prefix + "kind", .label = QObject::tr("Kind"), .explained = withOptions},
                 QObject::tr("Optimizer"), optimizerKinds(), optimizer.kind(),
                 [plan, groups = list.groups(), stage](const Kind& kind) {
                     return withOptimizerKind(*plan, groups, stage, kind, false);
                 });
    list.add({.id = prefix + ":rule",
              .type = FormRow::Type::Rule,
              .label = ruleText(optimizer, *plan->curve(list.group(), Channel::WeightDecay)),
              .help = qt(optimizer.kind().help) + '\n' +
                      QObject::tr("w is a weight, g its gradient and t counts updates. A prime corrects an "
                                  "average for starting at 0.")});
    for (const Field& field : optimizer.kind().fields) {
        const bool given = optimizer.given().contains(field.name);
        const bool moot =
            field.name == "at" || (field.name == "average" && !given && optimizer.whole("interval") == 1);
        if (!moot && (withOptions || given || !field.advanced)) {
            list.addField(prefix, optimizer, field, place);
            list.rows().back().explained = withOptions;
        }
    }
    if (const double peak = stage > 0 && stage < plan->groups[list.group()].stages.size()
                                ? typicalPeak(*plan, list.group(), stage)
                                : 0;
        peak > 0) {
        list.add({.id = prefix + ":rate",
                  .type = FormRow::Type::Remark,
                  .label = QObject::tr("It follows the same rate curve, and usually wants about %1. A list "
                                       "or a formula can jump at the switch.")
                               .arg(qt(brief(peak)))});
    }
}

} // namespace

void addOptimizerRows(RowList& list, bool withOptions, const std::function<void()>& toggleOptions) {
    const PlanPtr& plan = list.plan();
    const Project& project = plan->project;
    const GroupIndices groups = list.groups();
    list.addSharedHeading("optimizer", QObject::tr("Optimizer"),
                          !project.groups.empty() && !project.groups[list.group()].optimizers.empty(),
                          [plan, groups](bool own) { return withOwnOptimizers(*plan, groups, own); });
    const std::size_t stages = optimizersOf(project, list.group()).size();
    for (std::size_t stage = 0; stage < stages; ++stage) {
        addStage(list, stage, withOptions);
        if (stage + 1 == stages && (withOptions || project.settings.find("ema"))) {
            list.addSetting("ema");
            list.rows().back().explained = withOptions;
        }
        const QString number = stage == 0 ? QString() : QString::number(stage);
        FormRow row{
            .id = "optimizer:links" + number,
            .type = FormRow::Type::Links,
            .links = {{"optimizerOptions" + number,
                       withOptions ? QObject::tr("Hide options") : QObject::tr("Options"),
                       QObject::tr("Everything that this optimizer can be told, with help"), toggleOptions}}};
        if (stage + 1 == stages) {
            row.links << list.link("addSwitch", QObject::tr("+ Switch later"),
                                   QObject::tr("Lets another optimizer take over during the run"),
                                   QObject::tr("Add Switch"), [plan, groups] {
                                       return withEach(*plan, groups, [&](std::size_t group) {
                                           return withAnotherStage(*plan, group);
                                       });
                                   });
        }
        list.add(row);
    }
}

} // namespace lrlab::ui
