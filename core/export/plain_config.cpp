#include "core/export/plain_config.h"

#include "core/base/overloaded.h"
#include "core/curves/curves.h"
#include "core/export/python_file.h"
#include "core/export/template.h"

#include <algorithm>

namespace lrlab {
namespace {

Spec spelledOut(const Spec& spec, const Timeline& timeline) {
    const auto inSteps = [&](Duration& duration) {
        duration = Duration::ofSteps(duration.steps(timeline, ""));
    };
    Spec::Values values;
    for (const Field& field : spec.kind().fields) {
        if (const Value* found = spec.find(field.name)) {
            std::visit(Overloaded{inSteps, [&](Durations& all) { std::ranges::for_each(all, inSteps); },
                                  [&](Points& all) { std::ranges::for_each(all, inSteps, &Point::at); },
                                  [](auto&) {}},
                       values.emplace(field.name, *found).first->second);
        }
    }
    for (const auto& [fall, rise] : {std::pair("down", "up"), {"fall_ratio", "phase_ratio"}}) {
        if (spec.kind().findField(fall)) {
            values.try_emplace(fall, values.at(rise));
        }
    }
    std::vector<EarlierPart> past = spec.past();
    for (auto& [until, steps, curve] : past) {
        curve = isConstant(curve) ? constantCurve(curve.number("value"))
                                  : spelledOut(curve, {steps, timeline.stepsPerEpoch});
    }
    return Spec(spec.kind(), std::move(values)).withPast(std::move(past));
}

void spellOut(Optimizers& optimizers, ChannelCurves& curves, const Timeline& timeline) {
    for (Spec& optimizer : optimizers) {
        const bool cautious = isCautious(optimizer);
        optimizer = spelledOut(optimizer, timeline);
        optimizer = cautious ? optimizer : optimizer.with("cautious", std::nullopt);
    }
    for (auto& curve : curves.items) {
        if (curve) {
            curve = isConstant(*curve) ? constantCurve(curve->number("value")) : spelledOut(*curve, timeline);
        }
    }
}

/// The optimizers' own values for a channel, which change where they switch.
Spec defaultCurve(const GroupPlan& group, const Curve& curve) {
    if (!varies(curve)) {
        return constantCurve(curve.at(0));
    }
    Points points;
    for (const Stage& stage : group.stages) {
        points.push_back({Duration::ofSteps(stage.from), curve.at(stage.from), "hold"});
    }
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

std::vector<const Spec*> curvesOf(const Project& project) {
    std::vector<const Spec*> all;
    const auto add = [&](const ChannelCurves& curves) {
        for (const auto& curve : curves.items) {
            if (curve && !isConstant(*curve)) {
                all.push_back(&*curve);
            }
        }
    };
    add(project.curves);
    for (const Group& group : project.groups) {
        add(group.curves);
    }
    for (const Spec* curve : std::vector(all)) {
        for (const EarlierPart& part : curve->past()) {
            all.push_back(&part.curve);
        }
    }
    return all;
}

} // namespace

Project spelledOut(const Plan& plan) {
    Project project = plan.project;
    project.settings = spelledOut(project.settings, plan.timeline).with("seed", std::nullopt);
    if (!project.settings.flag("spare_norms")) {
        project.settings = project.settings.with("spare_norms", std::nullopt);
    }
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const bool inherits = project.groups.empty() ||
                              std::ranges::all_of(project.groups, &Optimizers::empty, &Group::optimizers);
        for (const Channel channel : allChannels) {
            const PlannedCurve* curve = plan.curve(i, channel);
            if (curve && !curve->given) {
                (inherits ? project.curves : project.groups[i].curves)[channel] =
                    defaultCurve(plan.groups[i], curve->curve);
            } else if (!curve && !project.groups.empty()) {
                // The plan has said that it is ignored, and has not checked it.
                project.groups[i].curves[channel].reset();
            }
        }
    }
    spellOut(project.optimizers, project.curves, plan.timeline);
    for (Group& group : project.groups) {
        spellOut(group.optimizers, group.curves, plan.timeline);
        if (group.thaw) {
            group.thaw = Duration::ofSteps(group.thaw->steps(plan.timeline, ""));
        }
    }
    return project;
}

std::string configLoader(const Project& project, const std::string& format) {
    Conditions needs{format};
    std::map<std::string, std::string> kinds;
    Keywords formulas;
    for (const Spec* curve : curvesOf(project)) {
        const Kind& kind = curve->kind();
        needs.insert({kind.name, curve->past().empty() ? "" : "past"});
        if (!behaviour(*curve).followsRate) {
            kinds[kind.name] =
                cat("(", curve->find("expr") ? "translated_curve" : pythonFunctionOf(kind), ", ",
                    pythonStairsOf(kind), ", ", behaviour(*curve).mirrored ? "True" : "False", ")");
        }
        if (curve->find("expr") &&
            std::ranges::count(formulas, curve->text("expr"), &Keywords::value_type::first) == 0) {
            formulas.emplace_back(curve->text("expr"), "lambda step, total: " + pythonFormulaOf(*curve));
        }
    }
    for (const Group& group : effectiveGroups(project)) {
        needs.insert({project.groups.empty() ? "" : "groups", group.frozen ? "frozen" : "",
                      sparesNorms(project, group) ? "spare_norms" : ""});
    }
    const Sections sections{{"formulas", pythonDictionary("FORMULAS = ", formulas) + "\n"},
                            {"kinds", pythonDictionary("KINDS = ", {kinds.begin(), kinds.end()}) + "\n"}};
    return pythonModule({fillTemplate("config_loader", sections, needs)}, needs);
}

} // namespace lrlab
