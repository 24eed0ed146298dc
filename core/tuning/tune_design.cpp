#include "core/tuning/tune_design.h"

#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/rate_offer.h"
#include "core/tuning/tune_settings.h"

#include <algorithm>

namespace lrlab {
namespace {

Spec usualCurve(const std::string& shape, double peak) {
    const Kind& kind = findKind(curveKinds(), shape);
    if (!kind.findField("peak")) {
        return constantCurve(peak);
    }
    Spec curve(kind, {{"peak", peak}});
    for (const auto& [field, share] : {std::pair("warmup", "5%"), std::pair("decay", "20%")}) {
        curve = kind.findField(field) ? curve.with(field, Duration::parse(share)) : curve;
    }
    return curve;
}

Project withShape(const Plan& plan, const std::string& shape) {
    Project project = plan.project;
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        const Spec rate = usualCurve(shape, plan.rate(group).peak());
        project = withCurve(std::move(project), group, Channel::Lr, rate);
        // With no cycle to mirror, momentum would stay at its highest.
        if (const PlannedCurve* momentum = plan.curve(group, Channel::Momentum);
            momentum && behaviour(momentum->spec).followsRate && !behaviour(rate).mirrored) {
            const double middle = (momentum->spec.number("low") + momentum->spec.number("high")) / 2;
            project = withCurve(std::move(project), group, Channel::Momentum,
                                constantCurve(roundToDigits(middle, 6)));
        }
    }
    return project;
}

/// A rival starts from its own defaults, since the user's values were chosen for another optimizer.
Project withRival(const Plan& own, const Kind& kind) {
    PlanPtr plan = makePlan(withOptimizerKind(own, trainedGroups(own), 0, kind, false));
    const auto isRivals = [&](std::size_t group) {
        const Stages& stages = plan->groups[group].stages;
        return stages.size() == 1 && &stages.front().kind() == &kind;
    };
    if (const GroupIndices groups = trainedGroups(*plan); std::ranges::all_of(groups, isRivals)) {
        const auto decouples = [](const Plan& of) {
            return of.groups[fastestGroup(of)].stages.front().optimizer.flag("decoupled");
        };
        Project project = plan->project;
        const auto reset = [&](ChannelCurves& curves) {
            curves[Channel::Momentum].reset();
            curves[Channel::Beta2].reset();
            if (decouples(own) != decouples(*plan)) {
                curves[Channel::WeightDecay].reset();
            }
        };
        reset(project.curves);
        std::ranges::for_each(project.groups, reset, &Group::curves);
        if (const auto& traits = optimizerKind(Spec(kind)).traits;
            traits.momentumAddsUp && traits.momentum->fallback == 0) {
            project.curves[Channel::Momentum] = constantCurve(0.9);
        }
        plan = makePlan(std::move(project));
    }
    const std::optional<RateOffer> offer = offerRate(own, *plan);
    return offer ? offer->project : plan->project;
}

} // namespace

const Strings& usualShapes() {
    static const Strings shapes{"constant", "linear", "cosine", "wsd", "one_cycle"};
    return shapes;
}

Project tunedProject(const Plan& own, const TuneDesign& design) {
    PlanPtr changed;
    const auto plan = [&]() -> const Plan& { return changed ? *changed : own; };
    if (!design.optimizer.empty()) {
        changed = makePlan(withRival(own, findKind(optimizerKinds(), design.optimizer)));
    }
    if (!design.shape.empty()) {
        changed = makePlan(withShape(plan(), design.shape));
    }
    if (design.peak != designPeak(plan())) {
        changed = makePlan(withDesignPeak(plan(), design.peak));
    }
    for (const TuneSetting& setting : tuneSettings()) {
        if (const auto value = design.settings.find(setting.name); value != design.settings.end()) {
            changed = makePlan(setting.set(plan(), value->second));
        }
    }
    return plan().project;
}

std::string tunedName(const Plan& own, const TuneDesign& design) {
    if (intricacyOf(own, design) == 0) {
        return "Yours, unchanged";
    }
    Strings parts{design.shape.empty() ? "Your shape" : findKind(curveKinds(), design.shape).label};
    if (!design.optimizer.empty()) {
        parts.push_back(findKind(optimizerKinds(), design.optimizer).label);
    }
    for (const TuneSetting& setting : tuneSettings()) {
        if (const auto value = design.settings.find(setting.name); value != design.settings.end()) {
            parts.push_back(setting.describe(value->second));
        }
    }
    return join(parts, ", ");
}

std::size_t intricacyOf(const Plan& own, const TuneDesign& design) {
    if (design == TuneDesign{.peak = designPeak(own)}) {
        return 0;
    }
    const Strings& shapes = usualShapes();
    const std::size_t ofShape =
        design.shape.empty() ? 1 : 2 + (std::ranges::find(shapes, design.shape) - shapes.begin());
    const std::size_t changes = design.settings.size() + (design.optimizer.empty() ? 0 : 1);
    return ofShape + changes * (shapes.size() + 2);
}

} // namespace lrlab
