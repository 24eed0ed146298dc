#include "core/export/plain_config.h"

#include "core/base/overloaded.h"
#include "core/curves/curves.h"
#include "core/export/python_file.h"
#include "core/export/template.h"
#include "core/formula/python_expression.h"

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
    if (spec.kind().findField("down") && !values.contains("down")) {
        values.emplace("down", values.at("up"));
    }
    return Spec(spec.kind(), std::move(values));
}

void spellOut(Optimizers& optimizers, ChannelCurves& curves, const Timeline& timeline) {
    for (Spec& optimizer : optimizers) {
        optimizer = spelledOut(optimizer, timeline);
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
    return all;
}

/// The blocks of the loader that work out a kind, besides the one of its own name.
const std::map<std::string, Strings>& loaderBlocks() {
    static const std::map<std::string, Strings> blocks{{"one_cycle", {}},
                                                       {"torch_one_cycle", {"between"}},
                                                       {"mirror", {}},
                                                       {"range", {"between"}},
                                                       {"list", {}},
                                                       {"points", {"between"}},
                                                       {"formula", {}},
                                                       {"exponential", {}},
                                                       {"step", {}},
                                                       {"linear", {"warmup"}},
                                                       {"cosine", {"warmup", "between"}},
                                                       {"polynomial", {"warmup"}},
                                                       {"inverse_sqrt", {"warmup"}},
                                                       {"wsd", {"warmup", "between"}},
                                                       {"restarts", {"between"}},
                                                       {"cyclic", {}}};
    return blocks;
}

} // namespace

Project spelledOut(const Plan& plan) {
    Project project = plan.project;
    project.settings = spelledOut(project.settings, plan.timeline).with("seed", std::nullopt);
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
    Strings definitions;
    Keywords formulas;
    for (const Spec* curve : curvesOf(project)) {
        const std::string& kind = curve->kind().name;
        const auto blocks = loaderBlocks().find(kind);
        if (blocks == loaderBlocks().end()) {
            throw ExportRefusal("",
                                cat("the lines that load ", format, " cannot work out a ", kind, " curve"));
        }
        needs.insert(blocks->second.begin(), blocks->second.end());
        needs.insert({kind, "curves"});
        if (curve->duration("every") != Duration::ofSteps(1)) {
            needs.insert("stairs");
        }
        if (kind == "formula" &&
            std::ranges::count(formulas, curve->text("expr"), &Keywords::value_type::first) == 0) {
            const Expression expression = parseFormula(curve->text("expr"), {"t", "T"});
            formulas.emplace_back(curve->text("expr"),
                                  "lambda step, total: " +
                                      pythonExpression(expression, {"step", "total"}, definitions));
        }
    }
    for (const Group& group : project.groups) {
        needs.insert({"groups", group.frozen ? "frozen" : ""});
    }
    const std::string translated =
        cat(join(definitions, "\n"), "\n", pythonDictionary("FORMULAS = ", formulas), "\n");
    return pythonModule({fillTemplate("config_loader", {{"formulas", translated}}, needs)});
}

} // namespace lrlab
