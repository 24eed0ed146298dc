#include "core/export/draft.h"

#include "core/base/json.h"
#include "core/project/grouping.h"
#include "core/project/locked_past.h"
#include "core/project/resizing.h"

#include <algorithm>
#include <cmath>
#include <ostream>

namespace lrlab {
namespace {

void checkCount(std::optional<Step> count, const char* path) {
    if (count && (*count < 1 || *count > limits::scheduleSteps)) {
        throw InputError(path, cat("expected from 1 to ", grouped(limits::scheduleSteps), " steps, got ",
                                   grouped(*count)));
    }
}

/// The same values without the small task. Planning anew would visit every step of a formula again.
Plan detached(Plan plan) {
    Project& project = plan.project;
    project.data = project.model = std::nullopt;
    project.described.reset();
    project.config.reset();
    project.length = Duration::ofSteps(plan.timeline.steps);
    if (const auto epoch = plan.timeline.stepsPerEpoch) {
        project.settings = project.settings.with("steps_per_epoch", static_cast<double>(*epoch));
    }
    project.settings = project.settings.with("seed", std::nullopt).with("validate_every", std::nullopt);
    plan.task.reset();
    return plan;
}

Plan resized(const Plan& design, const ExportOptions& options) {
    checkCount(options.steps, "steps");
    checkCount(options.stepsPerEpoch, "steps_per_epoch");
    Plan plan = detached(design);
    if (options.steps || options.stepsPerEpoch) {
        const Step steps = options.steps.value_or(design.timeline.steps);
        plan = detached(*makePlan(withLength(design, steps, options.stepsPerEpoch)));
    }
    if (options.perEpoch) {
        if (!plan.timeline.stepsPerEpoch) {
            throw InputError("steps_per_epoch", "missing; stepping once an epoch needs the length of one");
        }
        plan = detached(*makePlan(steppedPerEpoch(plan)));
    }
    return plan;
}

/// Warns of what one value an epoch does to a rate that was designed step by step.
void noticeCoarseEpochs(Draft& draft, const Plan& design) {
    constexpr Step fewEpochs = 5;
    const Step epoch = *draft.plan.timeline.stepsPerEpoch;
    const Step epochs = stairCount(draft.steps(), epoch);
    for (std::size_t group = 0; epoch > 1 && group < design.groups.size(); ++group) {
        const Curve& designed = design.rate(group).curve;
        if (!varies(designed) || design.rate(group).spec == draft.plan.rate(group).spec) {
            continue;
        }
        if (draft.plan.rate(group).curve.at(0) == 0) {
            draft.notice(cat("stepped once an epoch, the rate stays at 0 for the whole first epoch, ",
                             counted(std::min(epoch, draft.steps()), "step")));
        }
        if (epochs < fewEpochs) {
            draft.notice(cat("stepped once an epoch, the rate takes only ", counted(epochs, "value")));
        }
    }
}

/// A warm-up of 4 steps in 100 has none in 10.
void noticeVanishedDurations(Draft& draft, const Plan& design) {
    for (std::size_t group = 0; group < design.groups.size(); ++group) {
        for (const Channel channel : allChannels) {
            const PlannedCurve* curve = design.curve(group, channel);
            const PlannedCurve* resized = draft.plan.curve(group, channel);
            if (!curve || !resized) {
                continue;
            }
            for (const Field& field : curve->spec.kind().fields) {
                if (field.type == FieldType::Duration && curve->spec.given().contains(field.name) &&
                    curve->spec.steps(field.name, design.timeline) > 0 &&
                    resized->spec.steps(field.name, draft.plan.timeline) == 0) {
                    draft.notice(cat(childPath(curvePath(design.project, group, channel), field.name),
                                     ": in ", counted(draft.steps(), "step"), " it shrinks to nothing"));
                }
            }
        }
    }
}

void setAccumulation(Project& project, Step count) {
    checkValue(*project.settings.kind().findField("accumulate"), static_cast<double>(count), "accumulate");
    project.settings = project.settings.with("accumulate", static_cast<double>(count));
}

void rematch(Plan& plan, const std::string& name, const Strings& patterns) {
    plan.project = withExplicitGroups(std::move(plan.project));
    Strings names;
    std::ranges::transform(plan.groups, std::back_inserter(names), &GroupPlan::name);
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index == names.size()) {
        throw InputError("groups", unknownName("group", name, names));
    }
    if (Json::parse(jsonLine(patterns)) != Json(patterns)) {
        throw InputError(itemPath("groups", index) + ".match", "expected patterns in UTF-8");
    }
    plan.project.groups[index].match = plan.groups[index].match = patterns;
}

} // namespace

std::optional<double> Draft::clipNorm() const {
    const Spec& settings = plan.project.settings;
    const bool clips = settings.find("clip_norm") && !plan.groups.front().stages.front().takesWholeModel();
    return clips ? std::optional(settings.number("clip_norm")) : std::nullopt;
}

bool Draft::freezes() const {
    return std::ranges::any_of(plan.groups, [](const GroupPlan& group) { return group.thawsAt > 0; });
}

bool Draft::sparesNorms() const {
    return std::ranges::any_of(plan.groups, [&](const GroupPlan& group) {
        return group.sparesNorms && plan.curves[*group.curves[Channel::WeightDecay]].curve.peak() > 0;
    });
}

void Draft::compromise(Compromise made) {
    if (std::ranges::find(compromises, made) == compromises.end()) {
        compromises.push_back(std::move(made));
    }
}

void Draft::notice(const std::string& text) {
    if (std::ranges::find(notices, text) == notices.end()) {
        notices.push_back(text);
    }
}

Draft makeDraft(const Plan& design, const ExportOptions& options) {
    if (design.awaitsDescription && design.project.settings.find("layer_decay") &&
        !hasDepths(design.project)) {
        throw InputError("layer_decay",
                         "the model's blocks are not known until its script has run or its data is read");
    }
    Draft draft{.plan = resized(design, options), .perEpoch = options.perEpoch, .answers = options.answers};
    if (design.project.data || (design.project.described && design.project.described->batches > 0)) {
        draft.tunedRows = design.awaitsDescription ? 0 : std::llround(rowsPerStep(design));
    }
    draft.resumption = options.resumption;
    if (const Step change = lastChangeOf(design); change > 0 && !options.resumption) {
        draft.resumption = {change};
    }
    if (draft.resumption && draft.steps() != design.timeline.steps) {
        draft.resumption.reset();
        draft.notice(
            "at another length its past is stretched too, so this is for a new run and not to resume one");
    }
    if (options.spareNorms) {
        draft.plan.project.settings = draft.plan.project.settings.with("spare_norms", true);
    }
    for (std::size_t i = 0; const Group& group : effectiveGroups(draft.plan.project)) {
        draft.plan.groups[i++].sparesNorms = sparesNorms(draft.plan.project, group);
    }
    for (const auto& [name, patterns] : options.patterns) {
        rematch(draft.plan, name, patterns);
    }
    checkGroups(draft.plan.project.groups);
    if (options.accumulate) {
        setAccumulation(draft.plan.project, *options.accumulate);
    }
    noticeVanishedDurations(draft, design);
    if (options.perEpoch) {
        noticeCoarseEpochs(draft, design);
    }
    // What the design was told of a field is not said again with other numbers.
    const auto fieldOf = [](const std::string& text) { return text.substr(0, text.find(": ")); };
    std::ranges::copy_if(draft.plan.notices, std::back_inserter(draft.notices), [&](const std::string& text) {
        return std::ranges::count(design.notices, fieldOf(text), fieldOf) == 0;
    });
    return draft;
}

std::string curvePath(const Project& project, std::size_t group, Channel channel) {
    const bool own = !project.groups.empty() && project.groups[group].curves[channel];
    return childPath(own ? itemPath("groups", group) : "", channelName(channel));
}

Export textExport(std::string fileName, std::string text, std::string usage) {
    const auto shared = std::make_shared<const std::string>(std::move(text));
    return {std::move(fileName), std::move(usage), {}, [shared](std::ostream& out) { out << *shared; }};
}

} // namespace lrlab
