#include "core/analysis/schedule_advice.h"
#include "core/models/surface.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/design/curve_sketch.h"
#include "ui/design/design_rows.h"
#include "ui/document/group_cells.h"
#include "ui/schedule/curve_commands.h"

namespace lrlab::ui {
namespace {

/// The letter that the update rule gives the channel; empty for none.
QString symbolOf(const GroupPlan& group, Channel channel) {
    const OptimizerKind::Traits& traits = group.stages.front().kind().traits;
    const auto& use = channel == Channel::Momentum ? traits.momentum : traits.beta2;
    const bool lettered =
        (channel == Channel::Momentum || channel == Channel::Beta2) && use && group.stages.size() == 1;
    return lettered ? qt(use->symbol) : QString();
}

void addPointRows(RowList& list, const CurveCommands& commands) {
    // More are left to the table.
    constexpr std::size_t mostRows = 8;
    const Spec& curve = commands.curve()->spec;
    const Points& points = curve.points("points");
    const QString id = QString(channelName(commands.channel())) + ".points";
    if (points.size() > mostRows) {
        list.add({.id = id + ":count",
                  .type = FormRow::Type::Remark,
                  .label = qt(counted(std::ssize(points), "point"))});
        return;
    }
    list.add({.id = id + ":legend",
              .type = FormRow::Type::Remark,
              .label = QObject::tr("place: value, then a shape")});
    for (std::size_t i = 0; i < points.size(); ++i) {
        list.add({.id = id + QString("[%1]").arg(i),
                  .type = FormRow::Type::WideText,
                  .help = qt(curve.kind().findField("points")->help),
                  .value = qt(pointText(points[i])),
                  .placeholder = QObject::tr("Point %1").arg(i + 1)},
                 QObject::tr("Point"), [commands, curve, i](const std::string& text) {
                     if (trim(text).empty()) {
                         return commands.projectWith(behaviour(curve).remove(curve, i));
                     }
                     Points edited = curve.points("points");
                     edited[i] = typedPoint(text);
                     return commands.projectWith(curve.with("points", std::move(edited)));
                 });
    }
}

void addLayerDecayRow(RowList& list) {
    const Project& project = list.plan()->project;
    // It is for fine-tuning, and would only lengthen the form of a small network that starts at random.
    const bool isLikely =
        hasDepths(project) || isScript(project.model) || (project.model && project.model->find("weights"));
    if (project.settings.find("layer_decay") ||
        (takesLayerDecay(*list.plan()) && (isLikely || list.showsEverything()))) {
        list.addSetting("layer_decay");
    }
}

void addWarnings(RowList& list, const CurveCommands& commands) {
    Strings warnings = commands.channel() == Channel::Lr ? rateAdvice(*list.plan(), list.group()) : Strings();
    warnings.insert(warnings.begin(), curveNotice(commands.curve()->spec, commands.context()));
    for (std::size_t i = 0; i < warnings.size(); ++i) {
        if (!warnings[i].empty()) {
            list.add(
                {.id = channelName(commands.channel()) + (i == 0 ? ":notice" : QString(":advice%1").arg(i)),
                 .type = FormRow::Type::Note,
                 .label = sentence(qt(warnings[i])) + '.'});
        }
    }
}

/// Gives the project with a change to the curve of each selected group.
using CurveEdit = std::function<Project(const std::function<Spec(const PlannedCurve&)>&)>;

CurveEdit curveEditOf(const RowList& list, Channel channel) {
    return [plan = list.plan(), groups = list.groups(), channel](const auto& change) {
        Project project = plan->project;
        for (const std::size_t each : groups) {
            if (const PlannedCurve* curve = plan->curve(each, channel)) {
                project = withCurve(std::move(project), each, channel, change(*curve));
            }
        }
        return project;
    };
}

void addPastRows(RowList& list, Channel channel) {
    const Step start = startOfPresent(list.plan()->curve(list.group(), channel)->spec);
    if (start == 0) {
        return;
    }
    const QString id = channelName(channel);
    list.add({.id = id + ":past",
              .type = FormRow::Type::Remark,
              .label = QObject::tr("These hold from step %1. Before that it has what the run was given.")
                           .arg(qt(grouped(start)))});
    const auto forgotten = [edit = curveEditOf(list, channel)] {
        return edit([](const PlannedCurve& old) { return old.spec.withPast({}); });
    };
    list.add({.id = id + ":pastTools",
              .type = FormRow::Type::Links,
              .links = {list.link(
                  id + ":forgetPast", QObject::tr("Forget the past"),
                  QObject::tr("Lets these hold from step 0, for a new run. The past must be unlocked"),
                  QObject::tr("Forget Past"), forgotten)}});
}

} // namespace

void addCurveRows(RowList& list, Channel channel) {
    const PlanPtr& plan = list.plan();
    const GroupIndices groups = list.groups();
    const GroupPlan& group = plan->groups[list.group()];
    const QString id = channelName(channel);
    const QString title = channelLabel(channel);
    if (const std::string reason = whyUnused(group, channel); !reason.empty()) {
        list.add({.id = id + ":heading",
                  .type = FormRow::Type::Heading,
                  .label = title.toUpper(),
                  .enabled = false});
        list.add({.id = id + ":unused", .type = FormRow::Type::Remark, .label = qt(reason)});
        return;
    }
    const CurveEdit changeCurves = curveEditOf(list, channel);
    const PlannedCurve& curve = *plan->curve(list.group(), channel);
    list.addSharedHeading(
        id, title, !plan->project.groups.empty() && plan->project.groups[list.group()].curves[channel],
        [plan, groups, channel](bool own) { return withOwnCurve(*plan, groups, channel, own); });
    if (!curve.given) {
        list.rows().back().label.replace(QObject::tr("shared"), QObject::tr("default"));
    }
    const QString letter = symbolOf(group, channel);
    Registry kinds = curveKinds();
    std::erase_if(kinds, [&](const Kind* kind) {
        return channel != Channel::Momentum && behaviour(Spec(*kind)).followsRate;
    });
    list.addKind({.id = id + ".kind",
                  .label = letter.isEmpty() ? QObject::tr("Kind") : QObject::tr("Kind of %1").arg(letter),
                  .sketch =
                      [plan, index = list.group(), channel](const QString& name) {
                          return sketchOf(*plan, index, channel, findKind(curveKinds(), name.toStdString()));
                      }},
                 title, kinds, curve.spec.kind(), [plan, changeCurves](const Kind& kind) {
                     return changeCurves([&](const PlannedCurve& old) {
                         return convertCurve(old.spec, old.curve, plan->context(old), kind);
                     });
                 });
    list.addFields(id + '.', curve.spec, [changeCurves](const RowList::Change& change) {
        return changeCurves([&](const PlannedCurve& old) { return change(old.spec); });
    });
    if (channel == Channel::Lr) {
        addLayerDecayRow(list);
    }
    if (channel == Channel::WeightDecay && !isSurface(plan->project.model)) {
        const Field& field = *settingsKind().findField("spare_norms");
        list.add({.id = id + ".spare_norms",
                  .type = FormRow::Type::Flag,
                  .label = qt(field.label),
                  .help = qt(field.help),
                  .value = group.sparesNorms ? "true" : "false"},
                 qt(field.label), [plan, groups](const std::string& on) {
                     return withSparedNorms(*plan, groups, on == "true");
                 });
    }
    const CurveCommands commands(list.document(), channel);
    if (commands.isKind("points")) {
        addPointRows(list, commands);
    }
    if (const QList<FormRow::Link> tools = commands.tools(list.panel()); !tools.isEmpty()) {
        list.add({.id = id + ":tools", .type = FormRow::Type::Links, .links = tools});
    }
    const auto remark = [&](const char* name, const QString& text) {
        list.add({.id = id + name, .type = FormRow::Type::Remark, .label = text});
    };
    addPastRows(list, channel);
    if (commands.isKind("formula")) {
        remark(":terms",
               QObject::tr("t is the step and T the run's length. It takes ^, a ? b : c, pi, min, max, "
                           "sqrt, exp, log, cos and the like."));
    }
    if (!curve.given && curve.curve.peak() != curve.curve.at(curve.curve.lowestStep())) {
        FormRow& value = *std::ranges::find(list.rows(), id + ".value", &FormRow::id);
        value.value.clear();
        value.placeholder = QObject::tr("defaults");
        remark(":defaults", QObject::tr("Until you set it, each optimizer has its own default."));
    }
    if (const double scale = group.scale(channel); scale != 1) {
        remark(":scale", QObject::tr("Times %1 for %2, which peaks at %3.")
                             .arg(qt(brief(scale)), qt(group.name), qt(brief(plan->peakRate(list.group())))));
    }
    addWarnings(list, commands);
}

} // namespace lrlab::ui
