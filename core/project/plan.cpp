#include "core/project/plan.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/models/surface.h"
#include "core/project/combinations.h"
#include "core/project/grouping.h"
#include "core/project/script_groups.h"
#include "core/project/spec_checks.h"
#include "core/project/splits.h"

#include <algorithm>

namespace lrlab {
namespace {

/// Long enough for a warm-up that is given in steps to fit.
constexpr Step guessedEpoch = 10'000;

Curve checkedCurve(const Spec& spec, const CurveContext& context, const std::string& path) {
    Curve curve = under(path, [&] { return buildCurve(spec, context); });
    const Bounds bounds = channelBounds(context.channel);
    if (const auto step = curve.firstStepOutside(bounds)) {
        throw InputError(
            path, cat("expected a number", bounds.words(), ", got ", curve.at(*step), " at step ", *step));
    }
    return curve;
}

class Planner {
public:
    explicit Planner(Plan& plan) : plan_(plan), project_(plan.project) {}

    void run() {
        checkSpecs(project_);
        planTask();
        noticeLoss();
        planTimeline();
        planValidation();
        const std::vector<Group> groups = effectiveGroups(project_);
        auto members = plan_.task && !plan_.awaitsDescription
                           ? assignParameters(groups, plan_.taskInfo.model)
                           : std::vector<std::vector<TensorInfo>>(groups.size());
        for (std::size_t i = 0; i < groups.size(); ++i) {
            planGroup(groups[i], itemPath("groups", i), std::move(members[i]));
        }
        checkCombinations(plan_);
        // A curve that every group replaces must still be valid, or it would fail when one returns to it.
        for (const Channel channel : allChannels) {
            const auto& curve = project_.curves[channel];
            if (curve && !behaviour(*curve).followsRate &&
                !built_.contains({channelName(channel), std::nullopt})) {
                checkedCurve(*curve, {plan_.timeline, channel}, channelName(channel));
            }
        }
    }

private:
    void planTask() {
        const Project placed =
            relocated({.data = project_.data, .model = project_.model, .folder = project_.folder}, {});
        std::optional<Description>& described = plan_.project.described;
        if (!needsDescription(placed.data, placed.model)) {
            described.reset();
        } else if (!described && isScript(placed.model)) {
            described.emplace();
        } else if (!described) {
            described = {under("data", [&] { return dataSource(*placed.data).describe(*placed.data); })};
        }
        plan_.awaitsDescription = described && !described->isKnown();
        if (placed.model) {
            plan_.task = makeTask(placed.data, *placed.model, project_.settings);
            plan_.taskInfo = describeTask(*plan_.task, described);
            plan_.task->edition = plan_.taskInfo.data.edition;
        } else if (placed.data) {
            plan_.taskInfo.data =
                described ? described->data
                          : under("data", [&] { return dataSource(*placed.data).describe(*placed.data); });
        }
        if (const std::vector<TensorInfo>& fixed = plan_.taskInfo.model.fixed; !fixed.empty()) {
            notice("model", cat(counted(std::ssize(fixed), "parameter"), " with requires_grad off, such as ",
                                fixed.front().name, ", ", fixed.size() == 1 ? "is" : "are",
                                " in no group and left alone"));
        }
    }

    void noticeLoss() {
        const std::vector<TensorInfo>& all = plan_.taskInfo.model.parameters;
        if (const auto count = std::ranges::count_if(all, isOfLoss); count > 0) {
            notice("model", cat("the loss has ", counted(count, "parameter"),
                                ", trained too; for a fixed one, turn requires_grad off"));
        }
    }

    /// Empty unless the data, or the script's loader, has a length.
    std::optional<Step> epochOfData() const {
        const Step accumulate = project_.settings.whole("accumulate");
        if (project_.data && !plan_.awaitsDescription) {
            return stepsPerEpoch(*project_.data, plan_.taskInfo.data, accumulate);
        }
        const Step batches = project_.described ? project_.described->batches : 0;
        return batches > 0 ? std::optional(std::max<Step>(1, batches / accumulate)) : std::nullopt;
    }

    void planTimeline() {
        Timeline& timeline = plan_.timeline;
        const bool epochGiven = project_.settings.find("steps_per_epoch") != nullptr;
        timeline.stepsPerEpoch = epochOfData();
        if (timeline.stepsPerEpoch) {
            if (epochGiven) {
                notice("steps_per_epoch", cat("ignored, since the data makes an epoch ",
                                              counted(*timeline.stepsPerEpoch, "step")));
            }
            const std::int64_t rows = plan_.taskInfo.data.trainingRows;
            if (project_.data && project_.data->whole("batch_size") > rows) {
                notice("data.batch_size",
                       cat("the data has ", counted(rows, "row"), ", so each batch is all of it"));
            }
        } else if (epochGiven) {
            timeline.stepsPerEpoch = project_.settings.whole("steps_per_epoch");
        } else if (plan_.awaitsDescription) {
            timeline.stepsPerEpoch = guessedEpoch;
        }
        timeline.steps = project_.length.steps(timeline, lengthKey(project_));
        if (timeline.steps < 1 || timeline.steps > limits::scheduleSteps) {
            throw InputError(lengthKey(project_), cat("expected from 1 to ", grouped(limits::scheduleSteps),
                                                      " steps, got ", grouped(timeline.steps)));
        }
    }

    void planValidation() {
        const Step steps = plan_.timeline.steps;
        if (project_.settings.find("validate_every")) {
            const Duration& every = project_.settings.duration("validate_every");
            if (every.amount() == 0) {
                throw InputError("validate_every", "expected more than 0, got " + every.text());
            }
            plan_.validateEvery = std::max<Step>(1, every.steps(plan_.timeline, "validate_every"));
        } else if (plan_.taskInfo.data.validationRows > 0) {
            // A row costs about a third as much to validate as to train on; spend under a tenth of the run.
            const DataInfo& data = plan_.taskInfo.data;
            const double trainedRows = static_cast<double>(steps) * rowsPerStep(plan_);
            const double affordable = 0.3 * trainedRows / static_cast<double>(data.validationRows);
            plan_.validateEvery = stairCount(steps, static_cast<Step>(std::clamp(affordable, 1.0, 50.0)));
        }
    }

    Stages stagesOf(std::size_t group) {
        const Optimizers& optimizers = optimizersOf(project_, group);
        Stages stages;
        for (std::size_t i = 0; i < optimizers.size(); ++i) {
            const std::string path = optimizerPath(project_, group, i) + ".at";
            const Step from = i == 0 ? 0 : optimizers[i].duration("at").steps(plan_.timeline, path);
            if (i > 0 && from <= stages.back().from) {
                throw InputError(path, cat("expected a step after ", stages.back().from,
                                           ", where the optimizer before it starts, got ", from));
            }
            stages.push_back({from, optimizers[i].with("at", std::nullopt)});
            if (from >= plan_.timeline.steps) {
                notice(path, cat("the run ends before step ", from, ", so ", optimizers[i].kind().name,
                                 " is never used"));
            } else if (stages.back().takesWholeModel() && project_.settings.find("clip_norm")) {
                notice("clip_norm",
                       cat("ignored for ", optimizers[i].kind().name, ", which needs the true gradient"));
            }
        }
        if (const Step interval = optimizers.front().whole("interval"); interval > plan_.timeline.steps) {
            notice(optimizerPath(project_, group, 0) + ".interval",
                   cat("the run is shorter than ", counted(interval, "step"), ", so it never updates"));
        }
        std::erase_if(stages, [&](const Stage& stage) { return stage.from >= plan_.timeline.steps; });
        return stages;
    }

    void planGroup(const Group& group, const std::string& path, std::vector<TensorInfo> parameters) {
        GroupPlan planned{group.name,
                          group.match,
                          std::move(parameters),
                          stagesOf(plan_.groups.size()),
                          {},
                          group.lrScale * layerShare(project_, group)};
        // A surface's coordinates are neither.
        planned.sparesNorms = sparesNorms(project_, group) && !isSurface(project_.model);
        if (group.frozen) {
            const Step thaw = group.thaw ? group.thaw->steps(plan_.timeline, path + ".frozen") : never;
            planned.thawsAt = thaw < plan_.timeline.steps ? thaw : never;
        }
        for (const Channel channel : allChannels) {
            const auto& given = group.curves[channel] ? group.curves[channel] : project_.curves[channel];
            const std::string curvePath = childPath(group.curves[channel] ? path : "", channelName(channel));
            if (!given && channel == Channel::Lr) {
                throw InputError(project_.groups.empty() ? "lr" : path + ".lr",
                                 "missing; expected a number or a curve");
            }
            bool used = false;
            for (const Stage& stage : planned.stages) {
                used |= stage.kind().fallback(channel).has_value();
                if (given && !stage.kind().fallback(channel)) {
                    notice(curvePath,
                           cat("ignored for ", stage.kind().name, ", which has no ", channelName(channel)));
                }
            }
            if (used) {
                planned.curves[channel] =
                    given ? addCurve(*given, channel, planned.curves[Channel::Lr], curvePath)
                          : addDefault(planned.stages, channel);
            }
        }
        plan_.groups.push_back(std::move(planned));
        if (!channelBounds(Channel::Lr).holds(plan_.peakRate(plan_.groups.size() - 1))) {
            throw InputError(path + ".lr_scale", cat(group.lrScale, " makes the rate infinite"));
        }
    }

    /// Each optimizer's default, from where it takes over.
    std::size_t addDefault(const Stages& stages, Channel channel) {
        std::map<Step, double> levels;
        std::vector<Step> turns;
        std::string identity = channelName(channel);
        for (const Stage& stage : stages) {
            if (const auto level = stage.kind().fallback(channel)) {
                const Step from = levels.empty() ? 0 : stage.from;
                levels[from] = *level;
                turns.insert(turns.end(), {from - 1, from});
                identity += cat(" ", from, "=", *level);
            }
        }
        const auto [known, isNew] = built_.try_emplace({identity, std::nullopt}, plan_.curves.size());
        if (isNew) {
            const Curve curve(
                plan_.timeline.steps,
                [levels](Step step) { return std::prev(levels.upper_bound(step))->second; }, turns);
            plan_.curves.push_back({constantCurve(curve.at(curve.steps() / 2)), channel, {}, curve, false});
        }
        return known->second;
    }

    /// Builds the curve at `path`, unless it is built already.
    std::size_t addCurve(const Spec& spec, Channel channel, std::optional<std::size_t> rate,
                         const std::string& path) {
        if (!behaviour(spec).followsRate) {
            rate.reset();
        }
        const auto [known, isNew] = built_.try_emplace({path, rate}, plan_.curves.size());
        if (!isNew) {
            return known->second;
        }
        const CurveContext context{plan_.timeline, channel, rate ? &plan_.curves[*rate].spec : nullptr};
        Curve curve = checkedCurve(spec, context, path);
        // A shared curve that follows the rate differs from group to group.
        const bool sayGroup = rate && !project_.groups.empty() && !path.starts_with("groups");
        notice(sayGroup ? cat(path, " of group ", quote(project_.groups[plan_.groups.size()].name)) : path,
               curveNotice(spec, context));
        plan_.curves.push_back({spec, channel, rate, std::move(curve)});
        return known->second;
    }

    void notice(const std::string& path, const std::string& text) {
        const std::string line = cat(path, ": ", text);
        if (!text.empty() && std::ranges::find(plan_.notices, line) == plan_.notices.end()) {
            plan_.notices.push_back(line);
        }
    }

    Plan& plan_;
    const Project& project_;
    std::map<std::pair<std::string, std::optional<std::size_t>>, std::size_t> built_;
};

} // namespace

double PlannedCurve::peak() const { return statedPeak(spec, curve); }

const PlannedCurve* Plan::curve(std::size_t group, Channel channel) const {
    const auto index = groups[group].curves[channel];
    return index ? &curves[*index] : nullptr;
}

CurveContext Plan::context(const PlannedCurve& curve) const {
    return {timeline, curve.channel, curve.rate ? &curves[*curve.rate].spec : nullptr};
}

std::optional<double> Plan::value(std::size_t group, Channel channel, Step step) const {
    const PlannedCurve* planned = curve(group, channel);
    if (!planned || !stageAt(groups[group].stages, step).kind().fallback(channel)) {
        return std::nullopt;
    }
    const bool idle = channel == Channel::Lr && step < groups[group].thawsAt;
    return idle ? 0 : planned->curve.at(step) * groups[group].scale(channel);
}

PlanPtr makePlan(Project project) {
    auto plan = std::make_shared<Plan>();
    plan->project = std::move(project);
    Planner(*plan).run();
    if (!plan->project.settings.find("layer_decay") || hasDepths(plan->project) || plan->awaitsDescription) {
        return plan;
    }
    if (!plan->task) {
        throw InputError("layer_decay", "needs a model to find the blocks of, or groups that have a depth");
    }
    Project split = splitByBlock(*plan);
    return hasDepths(split) ? makePlan(std::move(split)) : plan;
}

double rowsPerStep(const Plan& plan) {
    const Project& project = plan.project;
    const DataInfo& data = plan.taskInfo.data;
    const double batches = project.settings.number("accumulate");
    if (project.data) {
        return batches * static_cast<double>(batchRows(*project.data, data));
    }
    const Step inEpoch = project.described ? project.described->batches : 0;
    return batches *
           (inEpoch > 0 ? static_cast<double>(data.trainingRows) / static_cast<double>(inEpoch) : 1);
}

const Task& trainableTask(const Plan& plan) {
    if (!plan.task) {
        throw InputError("model",
                         "missing; this project only describes a schedule, and training needs a model");
    }
    if (plan.awaitsDescription) {
        throw InputError(plan.project.data ? "data" : "model",
                         plan.project.data ? "it has not been read yet" : "its script has not been run yet");
    }
    if (plan.timeline.steps > limits::runSteps) {
        throw InputError(lengthKey(plan.project), cat("a run takes at most ", grouped(limits::runSteps),
                                                      " steps, got ", grouped(plan.timeline.steps)));
    }
    return *plan.task;
}

} // namespace lrlab
